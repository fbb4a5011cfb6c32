// What barostats share. Tensors are xx, yy, zz, xy, xz, yz.
#pragma once
#include "box.h"

INLINE real volume_of(const Box *box, int dimension) {
  return box->length.x * box->length.y * (dimension == 3 ? box->length.z : 1);
}

// Gives pressure times volume, as an energy, averaged over the `coupled` axes. If those are all
// the axes it is the scalar pressure, which in 2d also counts the energy of rotation.
INLINE void couple(real stress[6], const real kinetic[6], const real virial[6], real tail, int coupled, int dimension) {
  real sum = 0, axes = 0;
  for (int k = 0; k < 6; k++) stress[k] = kinetic[k] + virial[k] + (k < 3 ? tail : 0);
  for (int k = 0; k < 3; k++)
    if (coupled >> k & 1) sum += stress[k], axes++;
  if (dimension == 2 && coupled == 3) sum += kinetic[2];
  for (int k = 0; k < 3; k++)
    if (coupled >> k & 1) stress[k] = sum / axes;
}

// Macros, because boxes are in both private and global memory.
#define STRETCH_AXIS(box, axis, factor, centre)                 \
  (box)[axis] = ((box)[axis] - (centre)) * (factor) + (centre), \
  (box)[3 + (axis)] = ((box)[3 + (axis)] - (centre)) * (factor) + (centre)
#define COPY_BOX(to, from) \
  for (int k_ = 0; k_ < BOX_VALUES; k_++) (to)[k_] = (from)[k_]
