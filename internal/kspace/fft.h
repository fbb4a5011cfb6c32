// Fourier transforms along one axis, by Stockham's passes of radix 2, 3, 4 and 5.
//
// The array is [outer][length][inner] complex numbers. A group takes a few lines that lie side by side into
// fast memory, where they are stored [length][lines].
#pragma once

enum Transforms { LONGEST_LINE = 1024 };

#if ON_HOST
#define FOR_EACH_OF_LINES(e, line, count) for (int e = 0; e < (count); e++) for (int line = 0; line < lines; line++)
#else
#define FOR_EACH_OF_LINES(e, line, count) \
  for (int e = LOCAL_ID / lines, line = LOCAL_ID % lines; e < (count); e += GROUP_SIZE / lines)
#endif

INLINE pfloat2 complex_of(pfloat re, pfloat im) {
  pfloat2 z;
  z.x = re, z.y = im;
  return z;
}
INLINE pfloat2 complex_product(pfloat2 a, pfloat2 b) { return complex_of(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
INLINE pfloat2 complex_sum(pfloat2 a, pfloat factor, pfloat2 b) {
  return complex_of(a.x + factor * b.x, a.y + factor * b.y);
}
// a - i factor b
INLINE pfloat2 turned_sum(pfloat2 a, pfloat factor, pfloat2 b) {
  return complex_of(a.x + factor * b.y, a.y - factor * b.x);
}

INLINE void butterfly(pfloat2 v[5], const int radix) {
  if (radix == 2) {
    const pfloat2 odd = v[1];
    v[1] = complex_sum(v[0], -1, odd), v[0] = complex_sum(v[0], 1, odd);
  } else if (radix == 3) {
    const pfloat sine = R(0.866025403784438647);
    const pfloat2 sum = complex_sum(v[1], 1, v[2]), gap = complex_sum(v[1], -1, v[2]);
    const pfloat2 middle = complex_sum(v[0], -0.5f, sum);
    v[0] = complex_sum(v[0], 1, sum), v[1] = turned_sum(middle, sine, gap), v[2] = turned_sum(middle, -sine, gap);
  } else if (radix == 4) {
    const pfloat2 a = complex_sum(v[0], 1, v[2]), b = complex_sum(v[0], -1, v[2]);
    const pfloat2 c = complex_sum(v[1], 1, v[3]), d = complex_sum(v[1], -1, v[3]);
    v[0] = complex_sum(a, 1, c), v[1] = turned_sum(b, 1, d), v[2] = complex_sum(a, -1, c), v[3] = turned_sum(b, -1, d);
  } else {
    const pfloat c1 = R(0.309016994374947424), c2 = R(-0.809016994374947424);
    const pfloat s1 = R(0.951056516295153572), s2 = R(0.587785252292473129);
    const pfloat2 a = complex_sum(v[1], 1, v[4]), b = complex_sum(v[2], 1, v[3]);
    const pfloat2 c = complex_sum(v[1], -1, v[4]), d = complex_sum(v[2], -1, v[3]);
    const pfloat2 one = complex_sum(complex_sum(v[0], c1, a), c2, b), two = complex_sum(complex_sum(v[0], c2, a), c1, b);
    v[0] = complex_sum(complex_sum(v[0], 1, a), 1, b);
    v[1] = turned_sum(turned_sum(one, s1, c), s2, d), v[4] = turned_sum(turned_sum(one, -s1, c), -s2, d);
    v[2] = turned_sum(turned_sum(two, s2, c), -s1, d), v[3] = turned_sum(turned_sum(two, -s2, c), s1, d);
  }
}

// Joins transforms of `done` elements, `radix` at a time. `roots` are exp(-2 pi i k / length).
INLINE void fft_pass(LOCAL const pfloat2 *restrict from, LOCAL pfloat2 *restrict to, GLOBAL const pfloat2 *roots,
                     int length, int lines, int done, const int radix) {
  const int count = length / radix, stride = count / done;
  FOR_EACH_OF_LINES(e, line, count) {
    const int k = (unsigned)e % done;
    pfloat2 v[5];
    v[0] = from[e * lines + line];
    UNROLL for (int r = 1; r < radix; r++)
      v[r] = complex_product(from[(e + r * count) * lines + line], roots[r * k * stride]);
    butterfly(v, radix);
    UNROLL for (int r = 0; r < radix; r++) to[((e - k) * radix + k + r * done) * lines + line] = v[r];
  }
}

// `radices` has one in each four bits. `sign` is 1 for exp(-i k x), and -1 for the way back, which does not divide.
// If there are `quanta`, they are the input, and are left at zero. All threads meet the barriers.
KERNEL(transform, OUT(pfloat2, values) OUT(int64, quanta) VAL(coord, quantum) IN(pfloat2, roots) VAL(int, length)
                  VAL(int, inner) VAL(int, all_lines) VAL(int, lines) VAL(int, radices) VAL(int, sign)
                  STATUS_PARAMETERS)
  SHARED pfloat2 fast[2 * LONGEST_LINE];
  FOR_EACH_GROUP(group) {
    const int existing = HALTED ? 0 : all_lines - group * lines;
#define ELEMENT(e, line) (((group * lines + (line)) / inner * (length - 1) + (e)) * inner + group * lines + (line))
    FOR_EACH_OF_LINES(e, line, length) {
      pfloat2 z = complex_of(0, 0);
      if (line < existing && quanta) z.x = quantum * quanta[ELEMENT(e, line)], quanta[ELEMENT(e, line)] = 0;
      else if (line < existing) z = values[ELEMENT(e, line)];
      fast[e * lines + line] = complex_of(z.x, sign * z.y);
    }
    BARRIER();
    int current = 0, done = 1;
    for (int left = radices; left; left >>= 4) {
      LOCAL pfloat2 *from = fast + current, *to = fast + (current ^ LONGEST_LINE);
      switch (left & 15) {
        case 2: fft_pass(from, to, roots, length, lines, done, 2); break;
        case 3: fft_pass(from, to, roots, length, lines, done, 3); break;
        case 4: fft_pass(from, to, roots, length, lines, done, 4); break;
        default: fft_pass(from, to, roots, length, lines, done, 5);
      }
      current ^= LONGEST_LINE, done *= left & 15;
      BARRIER();
    }
    FOR_EACH_OF_LINES(e, line, length) {
      const pfloat2 z = fast[current + e * lines + line];
      if (line < existing) values[ELEMENT(e, line)] = complex_of(z.x, sign * z.y);
    }
  }
END_KERNEL
