// A point's place in the grid is its coordinate in units of 2^-32 of the grid's period, so every
// axis wraps and no value is out of range. Cell c of an axis is stored at c modulo `stored`, which
// bounds the memory of a huge, nearly empty box.
#pragma once

#define GRID_PARAMETERS \
  VAL(int, cells_x) VAL(int, cells_y) VAL(int, cells_z) VAL(int, stored_x) VAL(int, stored_y) VAL(int, stored_z)

INLINE int stored_cell(int place, int cells, int stored) {
  const int cell = (int)((uint64)(unsigned)place * (unsigned)cells >> 32);
  return cells == stored ? cell : cell % stored;
}

// Binned particles, in cell order: three places and the index. A GPU reads one at a time, the host
// a vector of each.
#if ON_HOST
#define BINNED(word, k) binned[(int64)(word) * binned_stride + (k)]
#else
#define BINNED(word, k) binned[4 * (k) + (word)]
#endif
