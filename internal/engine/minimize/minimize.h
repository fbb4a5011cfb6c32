#include "sums.h"

// With F the forces: F·F, F·a and a·a.
KERNEL(products, SUM_PARAMETERS IN(pfloat, force) IN(coord, a))
  FOR_EACH_SUMMED(i, sums, 3)
    const vec3 f = LOAD3(force, i), first = LOAD3(a, i);
    sums[0] += dot3(f, f), sums[1] += dot3(f, first), sums[2] += dot3(first, first);
  END_SUMMED
END_KERNEL

INLINE real largest_component(vec3 v) { return fmax(fabs(v.x), fmax(fabs(v.y), fabs(v.z))); }

// Three columns: the largest component of `a`, that of the force, and the force's length.
KERNEL(magnitudes, IN(pfloat, force) IN(coord, a) OUT(coord, columns) VAL(int, rows))
  FOR_EACH(i) {
    const vec3 f = LOAD3(force, i);
    columns[i] = largest_component(LOAD3(a, i));
    columns[(int64)rows + i] = largest_component(f);
    columns[2 * (int64)rows + i] = sqrt(dot3(f, f));
  }
END_KERNEL

// a = keep × a + push × F, with F over the mass if one is given.
KERNEL(blend, OUT(coord, a) VAL(coord, keep) VAL(coord, push) IN(pfloat, force) IN(coord, mass))
  FOR_EACH(i) STORE3(a, i, add_scaled3(scale3(keep, LOAD3(a, i)), mass ? push / mass[i] : push, LOAD3(force, i)));
END_KERNEL

KERNEL(shift, OUT(coord, x) VAL(coord, distance) IN(coord, direction))
  FOR_EACH(k) x[k] += distance * direction[k];
END_KERNEL
