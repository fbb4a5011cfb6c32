// Keeps the neighbors within a thinner skin, so that costly pair styles waste few lanes.
#pragma once
#include "radii.h"
#include "row_writer.h"

#define PRUNING_IS_DUE (pruned && (forced || status->prune == CURRENT_STEP))
#define PRUNE_ROW(t, frame, marked)                                                                                 \
  do {                                                                                                              \
    if (t % LANES == 0) pruned[t / LANES] = position[t / LANES];                                                    \
    near_counts[t] = prune_row(open_row(slice_start, entries, counts, t, WHOLE_SHARE),                              \
                               start_row(slice_start, near_entries, t, near_share, rings), position, frame,         \
                               near_radii2, types, (marked) ? ~INDEX_MASK : 0);                                     \
  } while (0)

// Returns the new row's length, or -1 if it has no room. `marks` has the bits of an entry that are not its index.
INLINE int prune_row(Row row, RowWriter near, GLOBAL const Packed *position, const Frame *frame,
                     GLOBAL const pfloat *radii2, int types, int marks) {
  const Packed own = position[near.own_index];
  GLOBAL const pfloat *own_radii2 = radii2 + (int)own.w * types;
  const real first_radii2 = first_radii(SEVERAL_TYPES ? own_radii2 : radii2, types);
  FOR_EACH_NEIGHBOR(row, j)
    ints type;
    const union { ints vector; int lanes[WIDTH]; } index = {load_ints(j) & ~marks};
    const vec3 r = separation(own, position, index.lanes, frame, &type);
    const real radius2 = radii_for(type, first_radii2, own_radii2, types);
    append(&near, (dot3(r, r) < radius2) & widen_mask(load_ints(j) != near.own_index), j);
    if (ENDS_TILE) {
      store_shared_tiles(&near);
      make_room(&near);
    }
  END_NEIGHBORS
  if (!marks) even_out(&near); // marked entries must stay first
  return finish_row(&near) <= near.room ? near.count : -1;
}
