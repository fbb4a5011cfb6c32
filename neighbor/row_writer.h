// Writes a row. Past the row's room it only counts, so the caller learns how much is needed.
typedef struct {
  GLOBAL int *entries;
  int count, room;
#if !ON_HOST
  index4 held;
#endif
} RowWriter;

INLINE RowWriter start_row(GLOBAL const int *slice_start, GLOBAL int *entries, int row, int share) {
  const int slice = row / SLICE_ROWS;
  RowWriter w;
  w.entries = entries + row_offset(slice_start, row, share);
  w.count = 0;
#if !ON_HOST
  w.held.x = w.held.y = w.held.z = w.held.w = 0;
#endif
  w.room = TILE_WIDTH * (int)(first_tile(slice_start, slice + 1, share) - first_tile(slice_start, slice, share));
  return w;
}

#if ON_HOST
INLINE void append(RowWriter *w, mask keep, const int *j) {
  int spill[WIDTH];
  w->count += compress_ints(w->count + WIDTH <= w->room ? w->entries + w->count : spill, j, lane_bits(keep));
}

// Pads the row for the widest vector, and returns the room that it needs.
INLINE int finish_row(RowWriter *w, int own_index) {
  if (w->count + TILE_WIDTH <= w->room)
    for (int k = 0; k < TILE_WIDTH; k++) w->entries[w->count + k] = own_index;
  return w->count + TILE_WIDTH;
}
#else
// No branch, so that the loads for the next candidates can start before this one is decided.
INLINE void append(RowWriter *w, mask keep, const int *j) {
  const index4 old = w->held;
  w->held.x = keep ? old.y : old.x, w->held.y = keep ? old.z : old.y;
  w->held.z = keep ? old.w : old.z, w->held.w = keep ? *j : old.w;
  w->count += keep ? 1 : 0;
  GLOBAL index4 *tile = (GLOBAL index4 *)(w->entries + (w->count - 4) * SLICE_ROWS);
  if (keep & ((w->count & 3) == 0) & (w->count <= w->room)) store_whole(tile, w->held);
}

// Pads the row to a whole tile, and returns the room that it needs.
INLINE int finish_row(RowWriter *w, int own_index) {
  const int count = w->count;
  while (w->count & 3) append(w, 1, &own_index);
  w->count = count;
  return count;
}
#endif
