#include "wide.h"

// From NEGATE on, these are in the order of formula.Operations.
enum Opcode {
  OP_CONSTANT, OP_COORD, OP_PFLOAT, OP_INT, OP_INT64, OP_BITS, OP_COORD_AT,
  OP_NEGATE, OP_NOT, OP_SQUARE, OP_SQRT, OP_EXP, OP_LN, OP_LOG, OP_ABS,
  OP_SIN, OP_COS, OP_TAN, OP_ASIN, OP_ACOS, OP_ATAN, OP_CEIL, OP_FLOOR, OP_ROUND, OP_SIGN,
  OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE, OP_MODULO, OP_POWER, OP_ATAN2, OP_OR, OP_XOR, OP_AND,
  OP_EQUAL, OP_UNEQUAL, OP_AT_MOST, OP_AT_LEAST, OP_BELOW, OP_ABOVE,
  OP_TERNARY, OP_CLAMP, OP_NOISE
};
enum Limits { STACK_DEPTH = 32 };

INLINE uint64 stir(uint64 h, real key) {
  h += (uint64)(int64)key + 0x9e3779b97f4a7c15UL;
  h = (h ^ h >> 30) * 0xbf58476d1ce4e5b9UL;
  h = (h ^ h >> 27) * 0x94d049bb133111ebUL;
  return h ^ h >> 31;
}

// An instruction is an opcode, a slot, a stride and an offset. A slot may hold any kind of element.
#define FOUR_SLOTS(n) IN(int, n##0) IN(int, n##1) IN(int, n##2) IN(int, n##3)
#define ONE_OF_FOUR(n, k) ((k) & 2 ? ((k) & 1 ? n##3 : n##2) : ((k) & 1 ? n##1 : n##0))
#define SLOT(k) \
  ((k) & 8 ? ((k) & 4 ? ONE_OF_FOUR(d, k) : ONE_OF_FOUR(c, k)) : ((k) & 4 ? ONE_OF_FOUR(b, k) : ONE_OF_FOUR(a, k)))
#define ELEMENT(type, row) ((GLOBAL const type *)SLOT(slot))[(int64)stride * (row) + offset]
// The top of the stack stays in a register.
#define PUSH(op, value) case op: stack[depth++] = top, top = (value); break;
#define UNARY(op, value) case op: top = (value); break;
#define BINARY(op, value) case op: left = stack[--depth], top = (value); break;
#define TRIPLE(op, value) case op: middle = stack[--depth], left = stack[--depth], top = (value); break;

// Unrolled code must round as the interpreter does, so no product may be fused with a sum. NVRTC fuses none here.
#ifdef __OPENCL_VERSION__
#pragma OPENCL FP_CONTRACT OFF
#elif defined(__HIPCC_RTC__)
#pragma clang fp contract(off)
#endif

#define EXECUTE(op, slot_, stride_, offset_) { \
  const int slot = slot_, stride = stride_, offset = offset_; \
  switch (op) { \
    PUSH(OP_CONSTANT, constants[offset]) PUSH(OP_COORD, ELEMENT(coord, i)) PUSH(OP_PFLOAT, ELEMENT(pfloat, i)) \
    PUSH(OP_INT, ELEMENT(int, i)) PUSH(OP_INT64, ELEMENT(int64, i)) PUSH(OP_BITS, (SLOT(slot)[i] & offset) != 0) \
    UNARY(OP_COORD_AT, ELEMENT(coord, (int)top)) \
    UNARY(OP_NEGATE, -top) UNARY(OP_NOT, top == 0) UNARY(OP_SQUARE, top * top) UNARY(OP_SQRT, sqrt(top)) \
    UNARY(OP_EXP, exp(top)) UNARY(OP_LN, log(top)) UNARY(OP_LOG, log10(top)) UNARY(OP_ABS, fabs(top)) \
    UNARY(OP_SIN, sin(top)) UNARY(OP_COS, cos(top)) UNARY(OP_TAN, tan(top)) \
    UNARY(OP_ASIN, asin(top)) UNARY(OP_ACOS, acos(top)) UNARY(OP_ATAN, atan(top)) \
    UNARY(OP_CEIL, ceil(top)) UNARY(OP_FLOOR, floor(top)) UNARY(OP_ROUND, round(top)) \
    UNARY(OP_SIGN, top < 0 ? -1 : 1) \
    BINARY(OP_ADD, left + top) BINARY(OP_SUBTRACT, left - top) BINARY(OP_MULTIPLY, left * top) \
    BINARY(OP_DIVIDE, left / top) BINARY(OP_MODULO, fmod(left, top)) BINARY(OP_POWER, pow(left, top)) \
    BINARY(OP_ATAN2, atan2(left, top)) BINARY(OP_OR, left != 0 || top != 0) \
    BINARY(OP_XOR, (left != 0) != (top != 0)) BINARY(OP_AND, left != 0 && top != 0) \
    BINARY(OP_EQUAL, left == top) BINARY(OP_UNEQUAL, left != top) BINARY(OP_AT_MOST, left <= top) \
    BINARY(OP_AT_LEAST, left >= top) BINARY(OP_BELOW, left < top) BINARY(OP_ABOVE, left > top) \
    TRIPLE(OP_TERNARY, left != 0 ? middle : top) TRIPLE(OP_CLAMP, fmax(middle, fmin(left, top))) \
    TRIPLE(OP_NOISE, ((int)(stir(stir(stir(0, left), middle), top) >> 41) + R(0.5)) / (1 << 23)) \
  } \
}

#define EXECUTE_NTH(nth, op, first, second, offset) EXECUTE(op, first, second, offset)

// Each `rows` indices take one formula, which goes from one of the `bounds` in the code to the next.
// For a GPU, unrolled.go may define UNROLLED as the instructions.
KERNEL(interpret, IN(int, code) IN(coord, constants) VAL(int, bounds)
                  FOUR_SLOTS(a) FOUR_SLOTS(b) FOUR_SLOTS(c) FOUR_SLOTS(d)
                  OUT(coord, table) VAL(int, rows) VAL(int, column) STATUS_PARAMETERS)
  if (status && HALTED) return;
  FOR_EACH(index) {
    const int nth = index < rows ? 0 : index / rows, i = index - nth * rows;
    real stack[STACK_DEPTH], top = 0, left, middle;
    int depth = 0;
#ifdef UNROLLED
    UNROLLED(EXECUTE_NTH)
#else
    GLOBAL const int *const last = code + 4 * code[bounds + nth + 1];
    for (GLOBAL const int *in = code + 4 * code[bounds + nth]; in < last; in += 4) EXECUTE(in[0], in[1], in[2], in[3])
#endif
    table[(int64)column * rows + index] = top;
  }
END_KERNEL

// A table's first column is each particle's bin, from 1. The others are its terms, which are summed
// in fixed point, scaled by the largest in their column. The constants are those of bins.go.
#define EXPONENT_BIAS 2000
#define NOT_FINITE 9999
#define TERM(k) table[(int64)((k) + 1) * rows + i]

KERNEL(find_exponents, IN(coord, table) VAL(int, rows) VAL(int, columns) VAL(int, bins) OUT(int, tallies))
  FOR_EACH(i) for (int k = 0; table[i] >= 1 && table[i] <= bins && k < columns; k++) {
    const int exponent = TERM(k) == 0 ? 0 : isfinite(TERM(k)) ? ilogb(TERM(k)) + EXPONENT_BIAS : NOT_FINITE;
    if (exponent > tallies[2 * k]) atomic_max_int(tallies + 2 * k, exponent);
  }
END_KERNEL

// After the exponents come several copies of the sums, so that fewer threads meet at each.
KERNEL(add_to_bins, IN(coord, table) VAL(int, rows) VAL(int, columns) VAL(int, bins) OUT(int, tallies)
                    VAL(int, copies) VAL(int, bits))
  FOR_EACH(i) for (int k = 0; table[i] >= 1 && table[i] <= bins && k < columns; k++) {
    const int copy = ON_HOST ? (int)((int64)i * copies / rows) : i % copies, exponent = tallies[2 * k];
    if (TERM(k) != 0 && exponent != NOT_FINITE)
      add_wide(tallies + 2 * ((1 + copy * bins + (int)table[i] - 1) * columns + k),
               nearest_int64(ldexp(TERM(k), bits + EXPONENT_BIAS - exponent)));
  }
END_KERNEL

KERNEL(merge_copies, IN(int64, tallies) VAL(int, columns) VAL(int, size) VAL(int, copies) OUT(coord, results)
                     VAL(int, first))
  FOR_EACH(i) {
    int64 sum = tallies[i];
    for (int copy = 1; i >= columns && copy < copies; copy++) sum += tallies[i + copy * size];
    results[first + i] = (coord)sum;
  }
END_KERNEL
