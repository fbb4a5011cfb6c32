// Writes a row. Past the row's room it only counts, so the caller learns how much is needed.
//
// A GPU is slow to write a part of a line of memory. So entries wait in a ring, until all the threads that share
// the line can store their tiles together.
#pragma once

#define RING_SLOTS 32

typedef struct {
  GLOBAL int *entries;
  int count, room, own_index;
#if !ON_HOST
  LOCAL int *rings;
  int stored, turn; // tiles: those of this row, and those that all rows nearby have
#endif
} RowWriter;

#define RINGS SHARED int rings[ON_HOST ? 1 : (RING_SLOTS + 1) * GROUP_SIZE]

INLINE RowWriter start_row(GLOBAL const int *slice_start, GLOBAL int *entries, int row, int share, LOCAL int *rings) {
  const int slice = row / SLICE_ROWS;
  RowWriter w = {entries + row_offset(slice_start, row, share)};
  w.room = TILE_WIDTH * (int)(first_tile(slice_start, slice + 1, share) - first_tile(slice_start, slice, share));
  w.own_index = row / LANES;
#if !ON_HOST
  w.rings = rings;
#endif
  return w;
}

#if ON_HOST
INLINE void append(RowWriter *w, mask keep, const int *j) {
  int spill[WIDTH];
  w->count += compress_ints(w->count + WIDTH <= w->room ? w->entries + w->count : spill, j, lane_bits(keep));
}

#define make_room(w)
#define store_shared_tiles(w)
#define even_out(w)

// Pads the row for the widest vector, and returns the room that it needs.
INLINE int finish_row(RowWriter *w) {
  if (w->count + TILE_WIDTH <= w->room)
    for (int k = 0; k < TILE_WIDTH; k++) w->entries[w->count + k] = w->own_index;
  return w->count + TILE_WIDTH;
}
#else
#define IN_RING(thread, k) w->rings[((k) * GROUP_SIZE + (thread)) & (RING_SLOTS * GROUP_SIZE - 1)]

// After a tile's worth of these, call make_room.
INLINE void append(RowWriter *w, mask keep, const int *j) {
  IN_RING(LOCAL_ID, (unsigned)w->count) = *j;
  w->count += keep ? 1 : 0;
}

INLINE void store_tile(RowWriter *w, int padded) {
  const int first = TILE_WIDTH * w->stored++;
  LOCAL const int *slot = &IN_RING(LOCAL_ID, first);
  index4 tile;
  tile.x = slot[0];
  tile.y = padded && first + 1 >= w->count ? w->own_index : slot[GROUP_SIZE];
  tile.z = padded && first + 2 >= w->count ? w->own_index : slot[2 * GROUP_SIZE];
  tile.w = padded && first + 3 >= w->count ? w->own_index : slot[3 * GROUP_SIZE];
  if (first < w->room) store_whole((GLOBAL index4 *)(w->entries + first * SLICE_ROWS), tile);
}

INLINE void make_room(RowWriter *w) {
  if (w->count - TILE_WIDTH * w->stored >= RING_SLOTS - TILE_WIDTH) store_tile(w, 0);
}

INLINE void store_shared_tiles(RowWriter *w) {
  for (; all_nearby(w->count >= TILE_WIDTH * (w->turn + 1)); w->turn++)
    if (w->stored == w->turn) store_tile(w, 0);
}

// The longest row sets the time of its warp. So a particle's long rows hand their last entries to its short ones.
INLINE void even_out(RowWriter *w) {
#if LANES > 1 && defined(MEET_LANES)
  const int own = LOCAL_ID % LANES, most_given = RING_SLOTS - 2 * TILE_WIDTH;
  LOCAL int *const counts = w->rings + RING_SLOTS * GROUP_SIZE + LOCAL_ID - own;
  counts[own] = w->count;
  MEET_LANES(LANES);
  int total = 0, passed = 0;
  UNROLL for (int lane = 0; lane < LANES; lane++) total += counts[lane];
  const int even = (total + LANES - 1) / LANES;
  for (int lane = 0; lane < own; lane++) passed += max(even - counts[lane], 0); // what earlier lanes take
  for (int lane = 0; lane < LANES && w->count < even; lane++) {
    const int given = min(max(counts[lane] - even, 0), most_given);
    for (int k = passed; k < given && w->count < even; k++) {
      const int j = IN_RING(LOCAL_ID - own + lane, counts[lane] - given + k);
      append(w, 1, &j);
      make_room(w);
    }
    passed = max(passed - given, 0);
  }
  w->count -= min(max(w->count - even, 0), most_given);
  w->stored = min(w->stored, w->count / TILE_WIDTH);
  MEET_LANES(LANES); // before a ring serves another row
#endif
}

// Pads the row to a whole tile, and returns the room that it needs.
INLINE int finish_row(RowWriter *w) {
  ROLLED for (int tile = 0; TILE_WIDTH * tile < w->count; tile++) // from the first, so that threads go in step
    if (tile == w->stored) store_tile(w, 1);
  return w->count;
}
#endif
