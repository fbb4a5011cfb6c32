#include "packed.h"

#define FIELD_PARAMETERS(name) OUT(int, name) VAL(int, name##_words)
#define FIELD(k) FIELD_PARAMETERS(field##k)
#define RECORD_PARAMETERS                                                                     \
  OUT(int, records) VAL(int, record_stride) VAL(int, word_stride) VAL(int, offset)            \
  IN(int, index) VAL(int, first) FIELD(0) FIELD(1) FIELD(2) FIELD(3) FIELD(4) FIELD(5) FIELD(6) FIELD(7)

// Constant sizes for the usual fields let all the loads of one start before its stores.
INLINE void copy_words(GLOBAL int *to, int64 to_stride, GLOBAL const int *from, int64 from_stride, int words) {
#define COPY_EXACTLY(n)                                             \
  case n: {                                                         \
    int held[n];                                                    \
    UNROLL for (int w = 0; w < n; w++) held[w] = from[w * from_stride]; \
    UNROLL for (int w = 0; w < n; w++) to[w * to_stride] = held[w]; \
    break;                                                          \
  }
  switch (words) {
    COPY_EXACTLY(1) COPY_EXACTLY(2) COPY_EXACTLY(3) COPY_EXACTLY(4) COPY_EXACTLY(6) COPY_EXACTLY(8)
    default: for (int w = 0; w < words; w++) to[w * to_stride] = from[w * from_stride];
  }
}

#define COPY_RECORDS(COPY)                                                  \
  FOR_EACH(r) {                                                             \
    const int64 row = index ? index[first + r] : first + r, stride = word_stride;   \
    GLOBAL int *at = records + (int64)r * record_stride + offset * stride;  \
    COPY(0) COPY(1) COPY(2) COPY(3) COPY(4) COPY(5) COPY(6) COPY(7)         \
  }
#define WORDS(k) field##k##_words
#define TO_RECORD(k) copy_words(at, stride, field##k + row * WORDS(k), 1, WORDS(k)), at += WORDS(k) * stride;
#define TO_FIELD(k) copy_words(field##k + row * WORDS(k), 1, at, stride, WORDS(k)), at += WORDS(k) * stride;

KERNEL(write_records, RECORD_PARAMETERS)
  COPY_RECORDS(TO_RECORD)
END_KERNEL

KERNEL(read_records, RECORD_PARAMETERS)
  COPY_RECORDS(TO_FIELD)
END_KERNEL

KERNEL(pack, IN(coord, x) IN(int, type) IN(coord, q) IN(coord, scale) OUT(Packed, position) OUT(pfloat4, orientation)
             IN(coord, charge) OUT(pfloat, packed_charge))
  FOR_EACH(i) {
    position[i] = pack_position(LOAD3(x, i), type[i] - 1, scale);
    if (q) orientation[i] = pack_orientation(load_quat(q, i));
    if (charge) packed_charge[i] = charge[i];
  }
END_KERNEL
