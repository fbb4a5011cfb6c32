// Builds the half list. The members of a cluster share one walk over the grid, for the clusters that may be near.
#include "half_rows.h"
#include "special.h"

#if ON_HOST
typedef struct {
  const int *cell_start, *binned, *binned_type;
  int binned_stride, slots, owned;
  int cells[3];
  float period[3];
} Binned;

typedef struct { int first, last, spare; } Part;

KERNEL(report_width, OUT(int, floats))
  *floats = WIDTH;
END_KERNEL

// A box around a cluster, and how far its members reach beyond it.
typedef struct {
  int centre[3];
  float half[3], reach;
} Extent;
_Static_assert(sizeof(Extent) == EXTENT_WORDS * sizeof(int), "as Go has it");

KERNEL(measure_clusters, IN(int, binned) VAL(int, binned_stride) IN(int, binned_type) VAL(int, slots) VAL3(period)
                         IN(pfloat, reaches) OUT(int, extents))
  const float period[3] = {period_x, period_y, period_z};
  FOR_EACH(cluster) {
    const int first = cluster * WIDTH;
    const mask exists = lane_numbers() < slots - first;
    Extent *const e = (Extent *)extents + cluster;
    e->reach = binned_type ? largest(look_up(reaches, load_ints(binned_type + first) & exists)) : reaches[0];
    for (int axis = 0; axis < 3; axis++) {
      const real apart = choose(exists, DIFFERENCE(load_ints(&BINNED(axis, first)), BINNED(axis, first)), 0);
      const float most = largest(apart), least = -largest(-apart);
      e->centre[axis] = (unsigned)BINNED(axis, first) + (int)((most + least) / 2);
      e->half[axis] = (most - least + 4) * (0.5001f * 0x1p-32f) * period[axis];
    }
  }
END_KERNEL

INLINE float gap_squared(Axis a, Stencil s, int offset, float half) {
  const float beyond = gap(a, s, offset) - half;
  return beyond > 0 ? beyond * beyond : 0;
}

// Lists each other cluster that may be near, with the members that this one's rows must have.
// `seen` has, for each cluster, the last that has met it.
static int find_candidates(const Binned *b, const Extent *e, int cluster, Part part, int *seen, HalfEntry *found) {
  const int *members = b->binned + 3 * (int64)b->binned_stride, has_ghosts = b->slots > b->owned;
#define AXIS(k) view_axis(e->centre[k], b->cells[k], b->cells[k], b->period[k])
  const Axis x = AXIS(0), y = AXIS(1), z = AXIS(2);
#undef AXIS
  const Stencil ys = stencil(y, e->reach + e->half[1]), zs = stencil(z, e->reach + e->half[2]);
  int count = 0;
  seen[cluster / WIDTH] = cluster;
  for (int dz = zs.first; dz <= zs.last; dz++) {
    for (int dy = ys.first; dy <= ys.last; dy++) {
      const int *line = b->cell_start + (cell_at(z, dz) * y.stored + cell_at(y, dy)) * x.stored;
      if (!has_ghosts && line[0] >= part.first && line[x.stored] <= cluster) continue;
      const float left2 = e->reach * e->reach - gap_squared(z, zs, dz, e->half[2]) - gap_squared(y, ys, dy, e->half[1]);
      if (left2 <= 0) continue;
      const Stencil xs = stencil(x, sqrtf(left2) + e->half[0]);
      const int first_cell = cell_at(x, xs.first), last_cell = cell_at(x, xs.last), wraps = last_cell < first_cell;
      for (int run = 0; run <= wraps; run++) {
        const int first = line[run ? 0 : first_cell], last = line[run < wraps ? x.stored : last_cell + 1];
        for (int slot = first & -WIDTH; slot < last; slot += WIDTH) {
          unsigned lanes = slot >= part.first && slot < cluster ? ghost_lanes(members + slot, b->owned) : ~0u;
          lanes &= existing_lanes(slot, b->slots);
          found[count] = (HalfEntry){slot, slot >= part.first && slot < part.last ? slot : part.spare, lanes};
          count += (lanes != 0) & (seen[slot / WIDTH] != cluster);
          seen[slot / WIDTH] = cluster;
        }
      }
    }
  }
  return count;
}

// Gives each member of a cluster a bit for each candidate whose box it reaches: a vector for every 32 candidates.
INLINE void find_wanted(const Binned *b, const Extent *extents, int cluster, const HalfEntry *candidates, int count,
                        const pfloat *reaches, int *wanted) {
  const int *binned = b->binned, binned_stride = b->binned_stride;
  const mask exists = lane_numbers() < b->slots - cluster;
  const real reach = look_up(reaches, b->binned_type ? load_ints(b->binned_type + cluster) & exists : (ints){0});
  for (int first = 0; first < count; first += 32, wanted += WIDTH) {
    unsigneds bits = {0};
    for (int k = (count - first < 32 ? count - first : 32) - 1; k >= 0; k--) {
      const Extent *const e = extents + candidates[first + k].slot / WIDTH;
      real gap2 = splat(0);
      UNROLL for (int axis = 0; axis < 3; axis++) {
        const real steps = (real)((mask)DIFFERENCE(load_ints(&BINNED(axis, cluster)), e->centre[axis]) & 0x7fffffff);
        const real beyond = steps * (b->period[axis] * 0x1p-32f) - e->half[axis];
        const real outside = (real)((mask)beyond & ((mask)beyond > 0));
        gap2 += outside * outside;
      }
      bits = 2 * bits - (unsigneds)(gap2 < reach * reach);
    }
    memcpy(wanted, &bits, sizeof bits);
  }
}

// Tests a slot against the candidates that it wants, and returns the end of its entries. They are for clusters of
// `width`, which in double is half a vector of floats.
INLINE HalfEntry *list_slot(const Binned *b, int own_slot, const HalfEntry *candidates, int count, const int *wanted,
                            const pfloat *radii2, const int types, const int width, HalfEntry *to) {
  const int *binned = b->binned, binned_stride = b->binned_stride, last = b->slots;
  const index4 own = {BINNED(0, own_slot), BINNED(1, own_slot), BINNED(2, own_slot)};
  const vec3 unit = scale3(splat(0x1p-32f), make3(splat(b->period[0]), splat(b->period[1]), splat(b->period[2])));
  const real first_radii2 = first_radii(radii2, types);
  for (int first = 0; first < count; first += 64, wanted += 2 * WIDTH) {
    const uint64 more = first + 32 < count ? (unsigned)wanted[WIDTH] : 0;
    for (uint64 left = (unsigned)wanted[0] | more << 32; left; left &= left - 1) {
      const HalfEntry c = candidates[first + __builtin_ctzll(left)];
      const Candidate other =
          load_candidate(binned, binned_stride, SEVERAL_TYPES ? b->binned_type : 0, c.slot, last, own);
      const vec3 r = mul3(unit, other.steps);
      const unsigned lanes = c.lanes & lane_bits(dot3(r, r) < radii_for(other.type, first_radii2, radii2, types));
      for (int lane = 0; lane < WIDTH; lane += width) {
        const unsigned some = lanes >> lane & ((1u << width) - 1);
        *to = (HalfEntry){c.slot + lane, c.target + lane, some};
        to += some != 0;
      }
    }
  }
  return to;
}

// Gives each member that may be a special partner an entry of its own, after the others, for filter_half_rows.
// Tags are the low halves of IDs.
INLINE void set_aside(HalfRow *row, HalfEntry *entries, const int *tags, int own_slot, const int *special,
                      int specials) {
  const int widest = widest_special_gap(special, specials);
  for (int k = 0; widest > 0 && k < row->plain; k++) {
    const ints gaps = (ints)((unsigneds)load_ints(tags + entries[k].slot) - (unsigned)tags[own_slot]);
    if (!(entries[k].lanes & lane_bits((unsigneds)gaps + widest <= 2u * widest))) continue;
    mask partners = {0};
    for (int s = 0; s < specials; s++) partners |= gaps == special[s] >> 2;
    for (unsigned left = entries[k].lanes & lane_bits(partners); left; left &= left - 1) {
      entries[row->count++] = (HalfEntry){entries[k].slot, entries[k].target, left & -left};
      entries[k].lanes ^= left & -left;
    }
  }
}

// A part has `room` for entries, and stops if they may not fit. Each has SCRATCH_WORDS for every cluster.
KERNEL(search_half, HALF_PARAMETERS GRID_PARAMETERS VAL3(period) IN(int, cell_start) IN(int, binned)
                    VAL(int, binned_stride) IN(int, binned_type) IN(int, extents) IN(pfloat, radii2) IN(pfloat, reaches)
                    VAL(int, types) IN(int, tags) IN(int, special) VAL(int, specials) VAL(int, room_in_kilos)
                    OUT(int, scratch) OUT(int, overflowed))
  const Binned b = {cell_start, binned, binned_type, binned_stride, slots, owned,
                    {cells_x, cells_y, cells_z}, {period_x, period_y, period_z}};
  const Extent *const boxes = (const Extent *)extents;
  const int64 clusters = slots / WIDTH + WIDEST_CLUSTER, room = 1024 * (int64)room_in_kilos;
  FOR_EACH_PART(part) {
    int *const seen = scratch + SCRATCH_WORDS * clusters * part, *const wanted = seen + clusters;
    HalfEntry *const candidates = (HalfEntry *)(wanted + clusters);
    const Part own = {part_start[part], part_start[part + 1], SPARE_SLOT(part)};
    int64 next = part * room;
    memset(seen, -1, clusters * sizeof(int));
    memset((HalfRow *)half_rows + own.first, 0, (own.last - own.first) * sizeof(HalfRow));
    for (int cluster = own.first; cluster < own.last; cluster += WIDTH) {
      const unsigned exist = existing_lanes(cluster, slots), ghosts = ghost_lanes(members + cluster, owned) & exist;
      if (ghosts == exist) continue;
      const int count = 1 + find_candidates(&b, boxes + cluster / WIDTH, cluster, own, seen, candidates);
      candidates[count - 1] = (HalfEntry){cluster, cluster}; // last, since the row before writes to its sums
      find_wanted(&b, boxes, cluster, candidates, count, reaches, wanted);
      for (unsigned left = exist & ~ghosts; left; left &= left - 1) {
        if (next + (int64)count * (WIDTH + 2) >= (part + 1) * room) {
          *overflowed = 1;
          return;
        }
        const int lane = __builtin_ctz(left), slot = cluster + lane;
        candidates[count - 1].lanes = ghosts | (exist & -(2u << lane));
        HalfEntry *const first = (HalfEntry *)half_entries + next;
#define LIST(radii2, types, width) \
  list_slot(&b, slot, candidates, count, wanted + lane, radii2, types, width, first)
        const HalfEntry *const last = binned_type     ? LIST(radii2 + binned_type[slot] * types, types, width)
                                      : width < WIDTH ? LIST(radii2, 1, WIDTH / 2)
                                                      : LIST(radii2, 1, WIDTH);
#undef LIST
        HalfRow row = {next, last - first, last - first};
        if (specials) set_aside(&row, first, tags, slot, special + (int64)members[slot] * specials, specials);
        ((HalfRow *)half_rows)[slot] = row, next += row.count;
        first[row.count].slot = 0;
      }
    }
  }
END_KERNEL

// Each part's share of the length of the full list.
KERNEL(count_half, HALF_PARAMETERS OUT(int64, counts))
  FOR_EACH_PART(part) {
    int64 count = 0;
    for (int slot = part_start[part]; slot < part_start[part + 1]; slot++) {
      const HalfRow row = ((const HalfRow *)half_rows)[slot];
      for (int k = 0; k < row.count; k++) {
        const HalfEntry entry = ((const HalfEntry *)half_entries)[row.first + k];
        const unsigned lanes = entry.lanes & INDEX_MASK;
        count += __builtin_popcount(lanes);
        if (entry.target == entry.slot) count += __builtin_popcount(lanes & ~ghost_lanes(members + entry.slot, owned));
      }
    }
    counts[part] = count;
  }
END_KERNEL
#endif
