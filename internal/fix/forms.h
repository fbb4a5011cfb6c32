// A kernel that changes a group's particles on every step, and finds sums only on some, is written
// once. The generator includes its header with FORM as `plain`, and ONCE defined, and again as `summed`.
#pragma once
#include "group.h"
#include "step.h"
#include "sums.h"

#define IN_FORM(name) JOIN(name, FORM)
#define MEMBER_LOOP IN_FORM(PARAMETERS) GROUP_PARAMETERS STEP_PARAMETERS
#define FOR_EACH_MEMBER(i, sums, COUNT) IN_FORM(LOOP)(i, sums, COUNT) if (!IN_GROUP(i)) continue;
#define END_MEMBERS IN_FORM(END)

#define PARAMETERS_plain
#define LOOP_plain(i, sums, COUNT) \
  RETURN_IF_HALTED();              \
  FOR_EACH(i) {                    \
    coord sums[COUNT] = {0};
#define END_plain }

#define PARAMETERS_summed SUM_PARAMETERS
#define LOOP_summed(i, sums, COUNT) FOR_EACH_SUMMED(i, sums, COUNT) if (HALTED) break;
#define END_summed END_SUMMED

INLINE void sum3(coord *sums, vec3 v) { sums[0] += v.x, sums[1] += v.y, sums[2] += v.z; }

#define ADD_TO3(field, i, value) STORE3(field, i, add3(LOAD3(field, i), value))
