#include "box.h"
#include "group.h"
#include "packed.h"

#define BOX_PARAMETERS VAL3(lo) VAL3(length) VAL3(tilt) VAL(int, periodic_axes)
#define BOX {GET3(lo), GET3(length), tilt_x, tilt_y, tilt_z}

// A particle is lost beyond a face that is not periodic, or over `slack` box lengths beyond one that is.
INLINE int is_lost(int periodic_axes, int slack, vec3 s) {
#define WITHIN(s, axis) (periodic_axes >> axis & 1 ? s >= -slack && s < 1 + slack : s >= 0 && s < 1)
  return !(WITHIN(s.x, 0) && WITHIN(s.y, 1) && WITHIN(s.z, 2));
}

INLINE int within(vec3 s, vec3 lo, vec3 hi) {
  return s.x >= lo.x && s.x < hi.x && s.y >= lo.y && s.y < hi.y && s.z >= lo.z && s.z < hi.z;
}

// Returns how often it took the particle through each pair of faces.
INLINE vec3 wrap(const Box *box, vec3 s, GLOBAL coord *x, GLOBAL int *image, int i) {
  if (ON_HOST && within(s, zero3(), make3(1, 1, 1))) return zero3(); // there, floor is slow
  const vec3 n = make3(floor(s.x), floor(s.y), floor(s.z));
  if (n.x != 0 || n.y != 0 || n.z != 0) {
    STORE3(x, i, sub3(LOAD3(x, i), along_edges(box, n)));
    STORE3(image, i, add3(LOAD3(image, i), n));
  }
  return n;
}

#define WRAP_OR_HALT(box, periodic_axes, i)                \
  const vec3 s = fractional(box, LOAD3(x, i));             \
  if (is_lost(periodic_axes, 1, s)) HALT(PARTICLE_LOST);   \
  else wrap(box, s, x, image, i)

KERNEL(wrap_all, BOX_PARAMETERS OUT(coord, x) OUT(int, image) STATUS_PARAMETERS)
  RETURN_IF_HALTED();
  const Box box = BOX;
  FOR_EACH(i) {
    WRAP_OR_HALT(&box, periodic_axes, i);
  }
END_KERNEL

// Six columns, whose maxima are the particles' bounds.
// Positions are taken with the tilt undone, as the box's bounds are.
KERNEL(extents, BOX_PARAMETERS IN(coord, x) OUT(coord, columns) VAL(int, rows))
  const Box box = BOX;
  FOR_EACH(i) {
    const vec3 s = fractional(&box, LOAD3(x, i));
    const coord shear[3] = {s.y * box.xy + s.z * box.xz, s.z * box.yz, 0};
    for (int axis = 0; axis < 3; axis++) {
      const coord upright = x[3 * i + axis] - shear[axis];
      columns[(int64)axis * rows + i] = -upright;
      columns[(int64)(3 + axis) * rows + i] = upright;
    }
  }
END_KERNEL

#define INTERIOR 0
#define BORDER 1
#define ZONE_PARAMETERS BOX_PARAMETERS VAL3(interior_lo) VAL3(interior_hi) OUT(int, zone)
#define ZONE_AT(s) (within(s, GET3(interior_lo), GET3(interior_hi)) ? INTERIOR : BORDER)

// A cut is an axis, the number of ranks below it, and a place. They are in the order of Tiling, in tiles.go.
INLINE int owner_at(vec3 s, GLOBAL const coord *cuts, int ranks) {
  int owner = 0;
  while (ranks > 1) {
    const int axis = (int)cuts[0], below = (int)cuts[1];
    if ((axis == 0 ? s.x : axis == 1 ? s.y : s.z) < cuts[2]) cuts += 3, ranks = below;
    else cuts += 3 * below, owner += below, ranks -= below;
  }
  return owner;
}

// A particle that goes has the zone -1 if it is lost, and else -2 less its new owner. `leavers` counts each of those.
#define DESTINATION(i) (-1 - zone[i])

KERNEL(find_leavers, ZONE_PARAMETERS OUT(coord, x) OUT(int, image) VAL(int, slack)
                     GROUP_PARAMETERS OUT(coord, v) IN(coord, flow) IN(coord, cuts) VAL(int, ranks)
                     VAL(int, rank) OUT(int, leavers))
  const Box box = BOX;
  FOR_EACH(i) {
    const vec3 before = fractional(&box, LOAD3(x, i));
    const int kept = !is_lost(periodic_axes, slack, before);
    if (kept) {
      const vec3 crossings = wrap(&box, before, x, image, i);
      if (flow && IN_GROUP(i)) {
        const Box rates = load_box_rates(flow);
        STORE3(v, i, sub3(LOAD3(v, i), along_edges(&rates, crossings)));
      }
    }
    const vec3 s = fractional(&box, LOAD3(x, i));
    const int owner = kept ? owner_at(s, cuts, ranks) : -1;
    zone[i] = owner == rank ? ZONE_AT(s) : -2 - owner;
    if (owner != rank) atomic_add_int(&leavers[DESTINATION(i)], 1);
  }
END_KERNEL

// `next` has where each destination's rows start.
KERNEL(list_leavers, IN(int, zone) OUT(int, next) OUT(int, slots))
  FOR_EACH(i) if (zone[i] < 0) slots[atomic_add_int(&next[DESTINATION(i)], 1)] = i;
END_KERNEL

KERNEL(list_new_rows, VAL(int, first_row) VAL(int, first_slot) OUT(int, slots))
  FOR_EACH(k) slots[first_slot + k] = first_row + k;
END_KERNEL

KERNEL(zone_arrivals, ZONE_PARAMETERS IN(coord, x) IN(int, index))
  const Box box = BOX;
  FOR_EACH(k) zone[index[k]] = ZONE_AT(fractional(&box, LOAD3(x, index[k])));
END_KERNEL

// A route is four vectors: the corners of the fractional region whose particles go, their shift, and
// that shift in edges of the box.
#define ROUTE_VECTORS 4
#define ROUTE_SHIFT(routes, r) LOAD3(routes, ROUTE_VECTORS * (r) + 2)

// Each thread takes one route and one run of border particles. It counts, or with `index` it writes.
KERNEL(select_ghosts, BOX_PARAMETERS IN(coord, x) IN(coord, routes) VAL(int, first) VAL(int, last) VAL(int, run_length)
                      VAL(int, runs) OUT(int, start) OUT(int, index) OUT(int, route))
  const Box box = BOX;
  FOR_EACH(t) {
    const int r = t / runs, from = first + t % runs * run_length;
    const vec3 lo = LOAD3(routes, ROUTE_VECTORS * r), hi = LOAD3(routes, ROUTE_VECTORS * r + 1);
    int k = index ? start[t] : 0;
    if (index && start[t + 1] == k) continue;
    for (int i = from; i < from + run_length && i < last; i++) {
      if (!within(fractional(&box, LOAD3(x, i)), lo, hi)) continue;
      if (index) index[k] = i, route[k] = r;
      k++;
    }
    if (!index) start[t] = k;
  }
END_KERNEL

KERNEL(route_starts, IN(int, start) VAL(int, runs) OUT(int, starts))
  FOR_EACH(r) starts[r] = start[r * runs];
END_KERNEL

KERNEL(shift_records, OUT(coord, records) VAL(int, stride) IN(int, route) VAL(int, first) IN(coord, routes))
  FOR_EACH(k) {
    GLOBAL coord *x = records + (int64)k * stride;
    STORE3(x, 0, add3(LOAD3(x, 0), ROUTE_SHIFT(routes, route[first + k])));
  }
END_KERNEL

// A halo message has a ghost's packed position and, if there is one, its orientation, of equal size.
#define HALO_PARAMETERS OUT(Packed, position) OUT(pfloat4, orientation) VAL(int, first_ghost) OUT(Packed, message)
#define MESSAGE_AT(k) (message + (orientation ? 2 : 1) * (int64)(k))

// The first `own` entries are this rank's own images, and need no message.
KERNEL(pack_halo, HALO_PARAMETERS VAL(int, own) IN(int, index) IN(int, route) IN(coord, routes) IN(coord, x)
                  IN(int, type) IN(coord, scale))
  FOR_EACH(k) {
    const int i = index[k];
    const Packed p = pack_position(add3(LOAD3(x, i), ROUTE_SHIFT(routes, route[k])), type[i] - 1, scale);
    if (k < own) {
      position[first_ghost + k] = p;
      if (orientation) orientation[first_ghost + k] = orientation[i];
    } else {
      *MESSAGE_AT(k - own) = p;
      if (orientation) *(GLOBAL pfloat4 *)(MESSAGE_AT(k - own) + 1) = orientation[i];
    }
  }
END_KERNEL

#include "follow.h"
#include "peer.h"
#include "rewrap.h"

// With `pulls` it reads the peers' outboxes, and not `message`.
KERNEL(unpack_halo, HALO_PARAMETERS PULL_PARAMETERS)
  FOR_EACH(k) {
    GLOBAL const Packed *ghost = MESSAGE_AT(k);
    if (pulls) {
      const Pull pull = pull_of(pulls, k);
      ghost = (GLOBAL const Packed *)outboxes[pull.sender] + (orientation ? 2 : 1) * (int64)pull.from;
    }
    position[first_ghost + k] = *ghost;
    if (orientation) orientation[first_ghost + k] = *(GLOBAL const pfloat4 *)(ghost + 1);
  }
END_KERNEL

// Row k of `to`, from `to_first`, becomes the row that `index` names, or row k. A null `from` stands for `to`.
KERNEL(copy_rows, OUT(coord, to) VAL(int, to_first) IN(coord, from) VAL(int, index_first) IN(int, index)
                  VAL(int, width))
  FOR_EACH(k) {
    const int64 source = (int64)(index ? index[index_first + k] : k) * width;
    for (int w = 0; w < width; w++) to[(int64)(to_first + k) * width + w] = from ? from[source + w] : to[source + w];
  }
END_KERNEL
