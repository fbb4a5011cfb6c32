// Formulas of the whole system; see program.go. A kernel runs several in a row, each of which leaves its value on the
// stack, above the zero that it starts with.
#include "machine.h"
#include "sums.h"

// After the results come the instruction that has failed, and its operands.
enum Whole { OP_ELAPSED = -1, MOST_SUMS = 8, FAULT_AT = 32, FAULT_OPERANDS, RESULT_VALUES = 36 };

#define FORMULAS_PARAMETERS \
  IN(int, code) IN(coord, constants) VAL(int, length) \
  FOUR_SLOTS(a) FOUR_SLOTS(b) FOUR_SLOTS(c) FOUR_SLOTS(d) STATUS_PARAMETERS

#ifdef UNROLLED
#define EACH_INSTRUCTION(STEP) UNROLLED(STEP)
#else
#define EACH_INSTRUCTION(STEP) \
  for (GLOBAL const int *in = code; in < code + 4 * length; in += 4) STEP((in - code) / 4, in[0], in[1], in[2], in[3])
#endif

#if !defined(UNROLLED) || defined(OF_WHOLE_SYSTEM)
KERNEL(sum_formulas, SUM_PARAMETERS FORMULAS_PARAMETERS)
  FOR_EACH_SUMMED(i, sums, 8) // MOST_SUMS, as a number for the generator
    if (HALTED) break;
    real stack[STACK_DEPTH], top = 0, left, middle;
    int depth = 0;
    EACH_INSTRUCTION(EXECUTE_NTH)
    UNROLL for (int k = 0; k < MOST_SUMS; k++)
      if (k < depth) sums[k] += k + 1 < depth ? stack[k + 1] : top;
  END_SUMMED
END_KERNEL

// An operation whose offset is not zero must have a finite result. Else the halt stops the fix's own kernels too.
#define EXECUTE_CHECKED(nth, op, first, second, offset)                               \
  {                                                                                   \
    const real last = top;                                                            \
    if ((op) == OP_ELAPSED) stack[depth++] = top, top = run_clock[0] + CURRENT_STEP;  \
    else EXECUTE(op, first, second, offset)                                           \
    if ((op) >= OP_NEGATE && (offset) && !isfinite(top)) {                            \
      results[FAULT_AT] = (nth);                                                      \
      STORE3(results + FAULT_OPERANDS, 0, make3(left, middle, last));                 \
      HALT(FIX_ALARM);                                                                \
      if (moment % MOMENTS_PER_STEP != 0) status->halted = status->base + moment - 1; \
      return;                                                                         \
    }                                                                                 \
  }

// One thread.
KERNEL(find_numbers, FORMULAS_PARAMETERS IN(int64, run_clock) OUT(coord, results))
  RETURN_IF_HALTED();
  FOR_EACH(i) {
    real stack[STACK_DEPTH], top = 0, left = 0, middle = 0;
    int depth = 0;
    EACH_INSTRUCTION(EXECUTE_CHECKED)
    for (int k = 0; k < depth; k++) results[k] = k + 1 < depth ? stack[k + 1] : top;
  }
END_KERNEL
#endif
