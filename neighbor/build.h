#include "grid.h"

KERNEL(size_slices, IN(int, type) IN(int, room) VAL(int, first) VAL(int, last) OUT(int, slice_start))
  FOR_EACH(slice) {
    int widest = 0;
    for (int i = slice * (SLICE_ROWS / LANES); i < (slice + 1) * (SLICE_ROWS / LANES) && i < last; i++)
      if (i >= first && room[type[i] - 1] > widest) widest = room[type[i] - 1];
    slice_start[slice] = (widest + TILE_WIDTH - 1) / TILE_WIDTH;
  }
END_KERNEL

// One axis of the grid, as seen from a particle.
typedef struct {
  int cell, stored;
  float within; // how far into its cell the particle is, from 0 to 1
  float size, inverse_size;
} Axis;

INLINE Axis view_axis(int place, int cells, int stored, float period) {
  const Axis a = {stored_cell(place, cells, stored), stored,
                  (float)((unsigned)place * (unsigned)cells) * 2.3283064e-10f, period / cells, cells / period};
  return a;
}

// The cells within `reach`, counted from the particle's. If they would wrap onto each other they
// are all the stored cells, once each, and nothing is known of their distance.
typedef struct { int first, last, whole; } Stencil;

INLINE Stencil stencil(Axis a, float reach) {
  const float cells = reach * a.inverse_size + 1e-4f, bounded = cells < a.stored ? cells : a.stored;
  Stencil s = {-(int)(bounded + 1 - a.within), (int)(bounded + a.within), 0};
  if (s.last - s.first >= a.stored) s.first = -a.cell, s.last = a.stored - 1 - a.cell, s.whole = 1;
  return s;
}

INLINE float gap(Axis a, Stencil s, int offset) {
  return s.whole || offset == 0 ? 0 : a.size * (offset > 0 ? offset - a.within : a.within - offset - 1);
}

INLINE int cell_at(Axis a, int offset) {
  const int cell = a.cell + offset;
  return cell < 0 ? cell + a.stored : cell >= a.stored ? cell - a.stored : cell;
}

// Binned particles, as seen from `own`. Those from `last` on do not exist, but may be read.
typedef struct {
  vec3 steps;
  ints type;
  mask exists;
#if ON_HOST
  const int *index;
#else
  int index[1];
#endif
} Candidate;

#define CANDIDATE(k) load_candidate(binned, binned_stride, SEVERAL_TYPES ? binned_type : 0, k, last, own)
INLINE Candidate load_candidate(GLOBAL const int *binned, int binned_stride, GLOBAL const int *binned_type,
                                int k, int last, index4 own) {
  Candidate c;
#if ON_HOST
#define CANDIDATE_BATCH 1
  c.steps = make3(DIFFERENCE(load_ints(&BINNED(0, k)), own.x), DIFFERENCE(load_ints(&BINNED(1, k)), own.y),
                  DIFFERENCE(load_ints(&BINNED(2, k)), own.z));
  c.index = &BINNED(3, k);
  c.exists = lane_numbers() < last - k;
  c.type = binned_type ? load_ints(binned_type + k) & c.exists : (ints){0};
#else
#define CANDIDATE_BATCH 4
  const index4 other = ((GLOBAL const index4 *)binned)[k];
  c.steps = make3(WRAPPED_DIFFERENCE(other.x, own.x), WRAPPED_DIFFERENCE(other.y, own.y),
                  WRAPPED_DIFFERENCE(other.z, own.z));
  c.index[0] = other.w;
  c.exists = k < last;
  c.type = binned_type && c.exists ? binned_type[k] : 0;
#endif
  return c;
}

// Cells are thin along x and stored x fastest, so the candidates of each (y, z) are one run of
// binned particles, or two where it wraps, trimmed to the sphere.
KERNEL(search, BUILD_PARAMETERS GRID_PARAMETERS VAL3(period)
               IN(int, cell_start) IN(int, binned) VAL(int, binned_stride) IN(int, binned_type) IN(int, binned_at)
               IN(pfloat, radii2) IN(pfloat, reaches) VAL(int, types))
  RINGS;
  RETURN_IF_HALTED();
  const vec3 unit = scale3(splat(2.32830643654e-10f), make3(splat(period_x), splat(period_y), splat(period_z)));
  FOR_EACH(t) {
    const int i = t / LANES, at = binned_at[i];
    index4 own;
    own.x = BINNED(0, at), own.y = BINNED(1, at), own.z = BINNED(2, at);
    GLOBAL const pfloat *own_radii2 = radii2 + (type[i] - 1) * types;
    const real first_radii2 = first_radii(SEVERAL_TYPES ? own_radii2 : radii2, types);
    const float reach = reaches[type[i] - 1];
    const Axis x = view_axis(own.x, cells_x, stored_x, period_x), y = view_axis(own.y, cells_y, stored_y, period_y),
               z = view_axis(own.z, cells_z, stored_z, period_z);
    const Stencil ys = stencil(y, reach), zs = stencil(z, reach);
    START_ROW(row, t);
    for (int dz = zs.first; dz <= zs.last; dz++) {
      for (int dy = ys.first; dy <= ys.last; dy++) {
        const float left2 = reach * reach - gap(z, zs, dz) * gap(z, zs, dz) - gap(y, ys, dy) * gap(y, ys, dy);
        store_shared_tiles(&row); // here, where threads have come together
        if (left2 <= 0) continue;
        const Stencil xs = stencil(x, sqrt(left2));
        const int first_cell = cell_at(x, xs.first), last_cell = cell_at(x, xs.last), wraps = last_cell < first_cell;
        GLOBAL const int *line = cell_start + (cell_at(z, dz) * stored_y + cell_at(y, dy)) * stored_x;
        for (int run = 0; run <= wraps; run++) {
          const int first = line[run ? 0 : first_cell], last = line[run < wraps ? stored_x : last_cell + 1];
          for (int k = first + ((t - first) & (LANES - 1)); k < last; k += CANDIDATE_BATCH * LANES * WIDTH) {
            Candidate batch[CANDIDATE_BATCH];
            UNROLL for (int b = 0; b < CANDIDATE_BATCH; b++) batch[b] = CANDIDATE(k + b * LANES * WIDTH);
            UNROLL for (int b = 0; b < CANDIDATE_BATCH; b++) {
              const Candidate *c = batch + b;
              const vec3 r = mul3(unit, c->steps);
              const real radius2 = radii_for(c->type, first_radii2, own_radii2, types);
              append(&row, c->exists & (load_ints(c->index) != i) & (dot3(r, r) < radius2), c->index);
            }
            make_room(&row);
          }
        }
      }
    }
    FINISH_ROW(row, t, i)
  }
END_KERNEL

// Lays out, for a GPU, rows that the host built.
KERNEL(unpack, BUILD_PARAMETERS IN(int, host_start) IN(int, host_entries) IN(int, host_counts) VAL(int, host_tile))
#if !ON_HOST
  RINGS;
  RETURN_IF_HALTED();
  FOR_EACH(t) {
    const int i = t / LANES;
    START_ROW(row, t);
    for (int k = t % LANES; k < host_counts[i]; k += LANES) {
      const int j = host_entries[(int64)host_start[i] * host_tile + k];
      append(&row, 1, &j);
      make_room(&row);
    }
    FINISH_ROW(row, t, i)
  }
#endif
END_KERNEL
