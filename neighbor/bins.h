// A counting sort by cell. Atomics hand out the slots, so a last pass puts each cell in a fixed order.
#include "grid.h"

#define PLACE_PARAMETERS IN(coord, x) VAL3(origin) VAL3(scale)
#define PLACE(i, axis, k) ((int)nearest_int64((x[3 * (i) + k] - origin_##axis) * scale_##axis))
#define CELL(i, axis, k) stored_cell(PLACE(i, axis, k), cells_##axis, stored_##axis)

// Each zone has a copy of the grid. A particle of a negative zone is left out.
KERNEL(count_cells, PLACE_PARAMETERS GRID_PARAMETERS IN(int, zone) OUT(int, cell) OUT(int, slot) OUT(int, start))
  FOR_EACH(i) {
    const int own_zone = !zone ? 0 : zone[i] < 0 ? -1 : zone[i];
    const int c = ((own_zone * stored_z + CELL(i, z, 2)) * stored_y + CELL(i, y, 1)) * stored_x + CELL(i, x, 0);
    cell[i] = c;
    if (c >= 0) slot[i] = atomic_add_int(&start[c], 1);
  }
END_KERNEL

KERNEL(fill_cells, IN(int, cell) IN(int, slot) IN(int, start) OUT(int, member))
  FOR_EACH(i) {
    if (cell[i] >= 0) member[start[cell[i]] + slot[i]] = i;
  }
END_KERNEL

#define CELL_PARAMETERS IN(int, cell) IN(int, start) IN(int, member)

// Where particle i belongs: within its cell by ID, or by index without IDs.
INLINE int position_of(int i, GLOBAL const int *cell_start, GLOBAL const int *member, GLOBAL const int64 *id) {
  int position = cell_start[0];
  for (int k = cell_start[0]; k < cell_start[1]; k++) position += id ? id[member[k]] < id[i] : member[k] < i;
  return position;
}

KERNEL(order_by_id, CELL_PARAMETERS IN(int64, id) OUT(int, order) STATUS_PARAMETERS)
  const int stays = status && HALTED;
  FOR_EACH(i) {
    if (cell[i] >= 0) order[stays ? i : position_of(i, start + cell[i], member, id)] = i;
  }
END_KERNEL

KERNEL(write_binned, CELL_PARAMETERS PLACE_PARAMETERS IN(int, type) OUT(int, binned) VAL(int, binned_stride)
                     OUT(int, binned_type) OUT(int, binned_at))
  FOR_EACH(i) {
    const int k = position_of(i, start + cell[i], member, 0);
    BINNED(0, k) = PLACE(i, x, 0);
    BINNED(1, k) = PLACE(i, y, 1);
    BINNED(2, k) = PLACE(i, z, 2);
    BINNED(3, k) = i;
    if (binned_type) binned_type[k] = type[i] - 1;
    binned_at[i] = k;
  }
END_KERNEL

KERNEL(copy_coords, OUT(coord, to) IN(coord, from))
  FOR_EACH(k) to[k] = from[k];
END_KERNEL

KERNEL(add_counts, IN(int, counts) VAL(int, rows) VAL(int, parts) OUT(int, sums))
  FOR_EACH(part) {
    int sum = 0;
    for (int64 row = part; row < rows; row += parts) sum += counts[row];
    sums[part] = sum;
  }
END_KERNEL

#include "filter.h"
#include "half_slots.h"
