// For kernels that move particles: keeps the packed copy current, and watches both lists' skins.
#pragma once
#include "packed.h"

// `type` is null with one type, `built` on steps with no check, and `pruned` with no pruned list.
#define MOTION_PARAMETERS                                                                  \
  OUT(Packed, position) OUT(pfloat4, orientation) IN(coord, scale) IN(int, type)           \
  IN(coord, built) VAL(coord, rebuild_limit2) IN(Packed, pruned) VAL(coord, prune_limit2)  \
  FLAG(relists) STATUS_PARAMETERS

INLINE int longer(vec3 d, real limit2) { return dot3(d, d) > limit2; }

#define MOVED_TO(i, x)                                                                             \
  do {                                                                                             \
    const Packed moved_ = pack_position(x, type ? type[i] - 1 : 0, scale);                         \
    position[i] = moved_;                                                                          \
    if (built && longer(sub3(x, LOAD3(built, i)), rebuild_limit2)) LIST_RAN_OUT(relists);          \
    if (pruned && longer(packed_displacement(moved_, pruned[i], scale), prune_limit2)) status->prune = CURRENT_STEP; \
  } while (0)
