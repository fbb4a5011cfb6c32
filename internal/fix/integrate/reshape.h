// Changes of the box at the end of a step. Each leaves the old box in `before`.
#include "group.h"
#include "pressure.h"
#include "step.h"

#define NEW_VALUE(k) VAL(coord, value##k)
#define NEW_RATE(k) VAL(coord, rate##k)
#define SET_VALUE(k) \
  if (changed >> k & 1) box_values[k] = value##k, box_values[BOX_VALUES + k] = rate##k;
#define EACH_BOX_VALUE(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8)

KERNEL(set_box, OUT(coord, box_values) OUT(coord, before) VAL(int, changed) EACH_BOX_VALUE(NEW_VALUE)
       EACH_BOX_VALUE(NEW_RATE) STATUS_PARAMETERS)
  RETURN_IF_HALTED();
  FOR_EACH(thread) {
    COPY_BOX(before, box_values);
    EACH_BOX_VALUE(SET_VALUE)
  }
END_KERNEL

KERNEL(carry_along, GROUP_PARAMETERS OUT(coord, x) IN(coord, before) IN(coord, box_values) STATUS_PARAMETERS)
  RETURN_IF_HALTED();
  const Box from = load_box(before), to = load_box(box_values);
  FOR_EACH(i) {
    if (IN_GROUP(i)) STORE3(x, i, from_fractional(&to, fractional(&from, LOAD3(x, i))));
  }
END_KERNEL
