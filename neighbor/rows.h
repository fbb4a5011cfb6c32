// The layout of a full neighbor list.
//
// On a GPU a particle has LANES threads, each with a row of its own. The rows of 32 threads form a
// slice, stored as tiles of four entries a row, so that a warp reads one tile with one load. On the
// host a slice is one row. Either way a slice is as wide as the types in it need, and a row is
// padded with the particle's own index. An index is below 2^29. The bits above it are 1, 2 or 3 for
// a 1-2, 1-3 or 1-4 pair, in a list that marks those. They come first in their row.
#pragma once

#if ON_HOST
#define LANES 1
#define SLICE_ROWS 1
#define TILE_WIDTH 16
#else
#define SLICE_ROWS 32
#define TILE_WIDTH 4
#endif

#define INDEX_BITS 29
#define INDEX_MASK ((1 << INDEX_BITS) - 1)

// The pruned list has the same slices, at `share` sixteenths of their width.
#define WHOLE_SHARE 16
INLINE int64 first_tile(GLOBAL const int *slice_start, int slice, int share) {
  return (int64)slice_start[slice] * share / WHOLE_SHARE;
}

INLINE int64 row_offset(GLOBAL const int *slice_start, int row, int share) {
  return (first_tile(slice_start, row / SLICE_ROWS, share) * SLICE_ROWS + row % SLICE_ROWS) * TILE_WIDTH;
}

typedef struct {
  GLOBAL const int *entries;
  int count;
} Row;

#define LIST_PARAMETERS IN(int, slice_start) IN(int, entries) IN(int, counts) VAL(int, near_share)
#define NEAR_PARAMETERS OUT(int, near_entries) OUT(int, near_counts)
// For prune_row.h. With a null `pruned`, nothing is.
#define PRUNE_PARAMETERS OUT(Packed, pruned) IN(pfloat, near_radii2) FLAG(forced)

INLINE Row open_row(GLOBAL const int *starts, GLOBAL const int *entries, GLOBAL const int *counts, int row, int share) {
  const Row opened = {entries + row_offset(starts, row, share), counts[row]};
  return opened;
}

// The pruned row if there is one, and it had room.
#define SHORTEST_ROW(row)                                                                                \
  (near_counts && near_counts[row] >= 0 ? open_row(slice_start, near_entries, near_counts, row, near_share) \
                                        : open_row(slice_start, entries, counts, row, WHOLE_SHARE))

// Splits off the first tiles or vectors of a row, which have all its marks.
#ifdef PAIR_ARITHMETIC
#define MARKED_STRIDE (ON_HOST ? WIDTH : TILE_WIDTH)
INLINE Row take_marked(Row *row) {
  Row marked = {row->entries, 0};
  for (; row->count > 0 && row->entries[0] >> INDEX_BITS; row->entries += MARKED_STRIDE * SLICE_ROWS)
    marked.count += MARKED_STRIDE, row->count -= MARKED_STRIDE;
  return marked;
}
#endif

// The body sees `const int *j`, as packed.h describes.
#if ON_HOST
#define FOR_EACH_NEIGHBOR(row, j) for (const int *j = (row).entries; j < (row).entries + (row).count; j += WIDTH) {
#define END_NEIGHBORS }
#define ENDS_TILE 0
#else
#define FOR_EACH_NEIGHBOR(row, j)                                                   \
  GLOBAL const index4 *tile_ = (GLOBAL const index4 *)(row).entries;                \
  index4 next_;                                                                     \
  if ((row).count > 0) next_ = load_once(tile_);                                    \
  for (int left_ = (row).count; left_ > 0; left_ -= 4) {                            \
    const int four_[4] = {next_.x, next_.y, next_.z, next_.w};                      \
    if (left_ > 4) next_ = load_once(tile_ += SLICE_ROWS);                          \
    UNROLL for (int k_ = 0; k_ < 4; k_++) {                                         \
      const int *j = four_ + k_;
#define END_NEIGHBORS }}
#define STARTS_TILE (k_ == 0)
#define ENDS_TILE (k_ == 3)
#endif
