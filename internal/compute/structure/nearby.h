// A walk over the neighbors of a particle, one at a time, for a kernel that measures pairs.
#pragma once
#include "packed.h"
#include "rows.h"

#define WIDTH 1
// `counted` is 1 for the particles of a group, ghosts included. It is null for the group all.
#define NEARBY_PARAMETERS \
  LIST_PARAMETERS NEAR_PARAMETERS VAL(int, lanes) IN(Packed, position) IN(pfloat, frame) \
  VAL(coord, cutoff) IN(coord, counted)
#define COUNTED(i) (!counted || counted[i] != 0)

typedef struct { pfloat x, y, z; } Separation;

// x_j - x_i, as packed.h has it for pair kernels.
INLINE Separation separation_of(Packed own, Packed other, GLOBAL const pfloat *frame) {
#if PRECISION == DOUBLE
#define ALONG(axis, k) (other.axis - own.axis - frame[k] * rint((other.axis - own.axis) * frame[3 + k]))
#else
#define ALONG(axis, k) (frame[k] * (pfloat)WRAPPED_DIFFERENCE(other.axis, own.axis))
#endif
  const Separation r = {ALONG(x, 0), ALONG(y, 1), ALONG(z, 2)};
  return r;
}

// The body sees each particle within the cutoff: its index `j`, its Packed `other`, the Separation `r` and `r2`.
#define FOR_EACH_NEARBY(i)                                                                      \
  const Packed own = position[i];                                                               \
  const pfloat cutoff2_ = cutoff * cutoff;                                                      \
  for (int lane_ = 0; lane_ < lanes; lane_++) {                                                 \
    const Row row_ = open_row(slice_start, entries, counts, (i) * lanes + lane_, WHOLE_SHARE);  \
    FOR_EACH_NEIGHBOR(row_, entry_)                                                             \
      const int j = *entry_ & INDEX_MASK;                                                       \
      const Packed other = position[j];                                                         \
      const Separation r = separation_of(own, other, frame);                                    \
      const pfloat r2 = r.x * r.x + r.y * r.y + r.z * r.z;                                      \
      if (r2 < cutoff2_ && j != (i)) {
#define END_NEARBY } END_NEIGHBORS }
