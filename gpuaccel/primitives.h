// What threads must do together. The host runs the same code with groups of one thread.

#define SCAN_ITEMS 8
#define REDUCE_SUM 0
#define REDUCE_MAX 1

// Returns the sum of `value` over the earlier threads of the group, and over all in *total.
INLINE int scan_group(int value, LOCAL int *shared, int *total) {
  int sum = value;
  for (int step = 1; step < GROUP_SIZE; step *= 2) {
    shared[LOCAL_ID] = sum;
    BARRIER();
    if (LOCAL_ID >= step) sum += shared[LOCAL_ID - step];
    BARRIER();
  }
  shared[LOCAL_ID] = sum;
  BARRIER();
  *total = shared[GROUP_SIZE - 1];
  BARRIER();
  return sum - value;
}

INLINE int sum_range(GLOBAL const int *values, int first, int last, LOCAL int *shared) {
  int sum = 0, total;
  for (int k = first + LOCAL_ID; k < last; k += GROUP_SIZE) sum += values[k];
  scan_group(sum, shared, &total);
  return total;
}

INLINE int span_end(int group, int span, int count) {
  return count - group * span < span ? count : (group + 1) * span;
}

KERNEL(sum_spans, IN(int, values) VAL(int, count) VAL(int, span) OUT(int, sums))
  SHARED int shared[GROUP_SIZE];
  FOR_EACH_GROUP(g) {
    const int sum = sum_range(values, g * span, span_end(g, span, count), shared);
    if (LOCAL_ID == 0) sums[g] = sum;
  }
END_KERNEL

KERNEL(scan_spans, OUT(int, values) VAL(int, count) VAL(int, span) IN(int, sums))
  SHARED int shared[GROUP_SIZE];
  FOR_EACH_GROUP(g) {
    const int last = span_end(g, span, count);
    int carry = sum_range(sums, 0, g, shared);
    for (int tile = g * span; tile < last; tile += GROUP_SIZE * SCAN_ITEMS) {
      const int first = tile + LOCAL_ID * SCAN_ITEMS;
      int before[SCAN_ITEMS], sum = 0, total;
      UNROLL for (int k = 0; k < SCAN_ITEMS; k++) {
        before[k] = sum;
        if (first + k < last) sum += values[first + k];
      }
      const int offset = carry + scan_group(sum, shared, &total);
      UNROLL for (int k = 0; k < SCAN_ITEMS; k++)
        if (first + k < last) values[first + k] = offset + before[k];
      carry += total;
    }
  }
END_KERNEL

INLINE coord combine(coord a, coord b, int operation) {
  return operation == REDUCE_SUM ? a + b : a > b ? a : b;
}

// Each group reduces one span of one column. The columns are in `wide` or, if that is null, `narrow`.
KERNEL(reduce_spans, IN(coord, wide) IN(pfloat, narrow) VAL(int, rows) VAL(int, span) VAL(int, spans)
                     VAL(int, column_stride) VAL(int, row_stride) VAL(int, operation) OUT(coord, results)
                     VAL(int, first))
  SHARED coord shared[GROUP_SIZE];
  FOR_EACH_GROUP(g) {
    const int64 column = (int64)(g / spans) * column_stride;
    const int last = span_end(g % spans, span, rows);
    coord result = operation == REDUCE_SUM ? 0 : R(-3e38);
    for (int k = g % spans * span + LOCAL_ID; k < last; k += GROUP_SIZE) {
      const int64 at = column + (int64)k * row_stride;
      result = combine(result, wide ? wide[at] : narrow[at], operation);
    }
    shared[LOCAL_ID] = result;
    BARRIER();
    for (int step = GROUP_SIZE / 2; step > 0; step /= 2) {
      if (LOCAL_ID < step) shared[LOCAL_ID] = combine(shared[LOCAL_ID], shared[LOCAL_ID + step], operation);
      BARRIER();
    }
    if (LOCAL_ID == 0) results[first + g] = shared[0];
  }
END_KERNEL

KERNEL(clear_words, OUT(int, words) VAL(int, piece) VAL(int, piece_words))
  FOR_EACH(i) words[(int64)piece * piece_words + i] = 0;
END_KERNEL

// Either side may be pinned memory, on back ends whose kernels can reach that.
KERNEL(copy_words, OUT(int, to) IN(int, from))
  FOR_EACH(k) to[k] = from[k];
END_KERNEL

KERNEL(restart_status, OUT(Status, status) VAL(int, base))
  FOR_EACH(i) {
    status->base = base, status->halted = 0x7fffffff, status->reasons = 0;
    status->prune = status->relist = -1;
  }
END_KERNEL

KERNEL(advance_status, OUT(Status, status) VAL(int, moments))
  FOR_EACH(i) status->base += moments;
END_KERNEL
