// The squared radii of a list, by pair of types.
#pragma once

// On a GPU, knowing that there is one type keeps the inner loops free of branches.
#if ON_HOST
#define SEVERAL_TYPES (types > 1)
#endif

// The squared radii of one type's pairs. Where a vector has a lane for each, a shuffle takes the place of a gather.
INLINE real first_radii(GLOBAL const pfloat *radii2, int types) {
#if ON_HOST
  if (SEVERAL_TYPES) return look_up(radii2, __builtin_convertvector(lane_numbers() & (lane_numbers() < types), ints));
#endif
  return splat(radii2[0]);
}

INLINE real radii_for(ints type, real first, GLOBAL const pfloat *radii2, int types) {
#if ON_HOST && VECTORS != PORTABLE
  if (SEVERAL_TYPES && types <= WIDTH) return __builtin_shuffle(first, widen_mask(type));
#endif
  return SEVERAL_TYPES ? look_up(radii2, type) : first;
}
