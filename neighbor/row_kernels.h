#define PAIR_ARITHMETIC
#include "dialect.h"
#include "packed.h"
#include "rows.h"
#include "prune_row.h"

// For the kernels that make the full list.
#define BUILD_PARAMETERS                                                                              \
  IN(int, slice_start) OUT(int, entries) OUT(int, counts) VAL(int, tiles) IN(int, type) OUT(int, needed) \
  STATUS_PARAMETERS
#define START_ROW(w, t)                                                 \
  RowWriter w = start_row(slice_start, entries, t, WHOLE_SHARE, rings); \
  if (slice_start[t / SLICE_ROWS + 1] > tiles) w.room = 0
#define FINISH_ROW(w, t, i)                                                          \
  even_out(&w);                                                                      \
  const int need = finish_row(&w);                                                   \
  counts[t] = need <= w.room ? w.count : 0;                                          \
  if (need > w.room) {                                                               \
    if (need > needed[type[i] - 1]) atomic_max_int(&needed[type[i] - 1], need);      \
    HALT(LIST_OVERFLOW);                                                             \
  }

// Lists are built in float whatever the precision; their radius allows for the rounding.
#if PRECISION != DOUBLE
#include "build.h"
#include "half_search.h"
#endif
#include "relist.h"

KERNEL(prune, LIST_PARAMETERS NEAR_PARAMETERS PRUNE_PARAMETERS IN(Packed, position) IN(pfloat, frame_values)
              VAL(int, types) FLAG(marked) STATUS_PARAMETERS)
  RINGS;
  if (HALTED || !PRUNING_IS_DUE) return;
  const Frame frame = load_frame(frame_values);
  FOR_EACH(t) PRUNE_ROW(t, &frame, marked);
END_KERNEL
