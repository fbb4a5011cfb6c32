#include "box.h"
#include "packed.h"
#include "tally.h"

// `sites` has a head and three parents for each particle, and `parents` their indices. `where` has the
// positions of all particles, ghosts included. Without `in_frame`, the weights are those of the vectors
// from the first parent to the others and of their cross product.
#define SITE_PARAMETERS IN(int, sites) IN(int, parents) IN(coord, where) IN(coord, weights) FLAG(in_frame) \
                        IN(coord, box_values) VAL(int, periodic_axes)

typedef struct { vec3 first, a, b; } Parents; // a and b go from the first to the others

#define PARENTS_OF(i) find_parents(parents + 3 * (int64)(i), where, &box, periodic_axes)

INLINE Parents find_parents(GLOBAL const int *index, GLOBAL const coord *where, const Box *box, int periodic_axes) {
  const vec3 first = LOAD3(where, index[0]);
  const Parents p = {first, shortest(box, periodic_axes, sub3(LOAD3(where, index[1]), first)),
                     shortest(box, periodic_axes, sub3(LOAD3(where, index[2]), first))};
  return p;
}

// A local frame has x along one weighted sum of the parents, and y in the plane of that and another.
typedef struct {
  vec3 along, across, x, y, z;
  real inverse_length, inverse_area;
} Axes;

INLINE vec3 weighted(Parents p, GLOBAL const coord *w) { return add_scaled3(scale3(w[1], p.a), w[2], p.b); }

INLINE Axes local_axes(Parents p, GLOBAL const coord *weights) {
  Axes f;
  f.along = weighted(p, weights + 3), f.across = weighted(p, weights + 6);
  const vec3 normal = cross3(f.along, f.across);
  f.inverse_length = inv_sqrt(dot3(f.along, f.along)), f.inverse_area = inv_sqrt(dot3(normal, normal));
  f.x = scale3(f.inverse_length, f.along), f.z = scale3(f.inverse_area, normal), f.y = cross3(f.z, f.x);
  return f;
}

// From the first parent.
INLINE vec3 site_offset(Parents p, GLOBAL const coord *w, int in_frame) {
  if (!in_frame) return add_scaled3(weighted(p, w), w[3], cross3(p.a, p.b));
  const Axes f = local_axes(p, w);
  return add_scaled3(add_scaled3(add_scaled3(weighted(p, w), w[9], f.x), w[10], f.y), w[11], f.z);
}

INLINE vec3 across_unit(vec3 v, vec3 unit, real scale) { return scale3(scale, add_scaled3(v, -dot3(v, unit), unit)); }

// The force on the second or third parent: the transpose of site_offset's derivative.
INLINE vec3 parent_force(Parents p, GLOBAL const coord *w, int in_frame, int k, vec3 force) {
  const vec3 direct = scale3(w[k], force);
  if (!in_frame) return add_scaled3(direct, w[3], k == 1 ? cross3(p.b, force) : cross3(force, p.a));
  const Axes f = local_axes(p, w);
  const vec3 on_normal = across_unit(add_scaled3(scale3(w[11], force), w[10], cross3(f.x, force)), f.z, f.inverse_area);
  const vec3 on_x = add_scaled3(scale3(w[9], force), w[10], cross3(force, f.z));
  const vec3 on_along = add3(across_unit(on_x, f.x, f.inverse_length), cross3(f.across, on_normal));
  return add_scaled3(add_scaled3(direct, w[3 + k], on_along), w[6 + k], cross3(on_normal, f.along));
}

KERNEL(copy_positions, OUT(coord, where) IN(coord, x))
  FOR_EACH(k) where[k] = x[k];
END_KERNEL

// Moves the sites. With `offsets`, a site is instead a point beside its first parent, and only that offset is found.
KERNEL(place_sites, SITE_PARAMETERS OUT(coord, x) OUT(coord, v) OUT(coord, offsets) STATUS_PARAMETERS)
  RETURN_IF_HALTED();
  const Box box = load_box(box_values);
  FOR_EACH(i) {
    if (offsets) STORE3(offsets, i, zero3());
    if (!sites[4 * (int64)i]) continue;
    const Parents p = PARENTS_OF(i);
    const vec3 offset = site_offset(p, weights, in_frame);
    if (offsets) {
      STORE3(offsets, i, offset);
    } else {
      STORE3(x, i, add3(add3(LOAD3(x, i), shortest(&box, periodic_axes, sub3(p.first, LOAD3(x, i)))), offset));
      STORE3(v, i, zero3());
    }
  }
END_KERNEL

KERNEL(pack_beside, IN(Packed, position) IN(coord, offsets) IN(coord, scale) OUT(Packed, beside))
  FOR_EACH(i) {
    const Packed offset = pack_position(LOAD3(offsets, i), 0, scale);
    Packed p = position[i];
#if PRECISION == DOUBLE
    p.x += offset.x, p.y += offset.y, p.z += offset.z;
#else
    p.x = WRAPPED_DIFFERENCE(p.x, -offset.x), p.y = WRAPPED_DIFFERENCE(p.y, -offset.y);
    p.z = WRAPPED_DIFFERENCE(p.z, -offset.z);
#endif
    beside[i] = p;
  }
END_KERNEL

// Takes each site's force, and leaves in `shares` what its three parents get.
KERNEL(share_forces, SITE_PARAMETERS OUT(pfloat, force) OUT(coord, shares) OUT(pfloat, tallies) STATUS_PARAMETERS)
  RETURN_IF_HALTED();
  const Box box = load_box(box_values);
  FOR_EACH(i) {
    if (!sites[4 * (int64)i]) continue;
    const Parents p = PARENTS_OF(i);
    const vec3 whole = LOAD3(force, i), second = parent_force(p, weights, in_frame, 1, whole);
    const vec3 third = parent_force(p, weights, in_frame, 2, whole);
    GLOBAL coord *row = shares + 9 * (int64)i;
    STORE3(row, 0, sub3(whole, add3(second, third)));
    STORE3(row, 1, second);
    STORE3(row, 2, third);
    STORE3(force, i, zero3());
    if (!tallies) continue; // the virial was found with the force at the site
    add_tally(tallies, i, 0, p.a, second), add_tally(tallies, i, 0, p.b, third);
    add_tally(tallies, i, 0, site_offset(p, weights, in_frame), scale3(-1, whole));
  }
END_KERNEL

// A parent's entries each have its place among a site's parents, plus one, and that site.
KERNEL(collect_shares, IN(int, children) VAL(int, children_each) IN(int, child_index) IN(coord, shares)
                       IN(pfloat, also) OUT(pfloat, force) STATUS_PARAMETERS)
  RETURN_IF_HALTED();
  FOR_EACH(i) {
    vec3 sum = also ? LOAD3(also, i) : zero3();
    for (int64 e = (int64)i * children_each; e < (int64)(i + 1) * children_each && children[2 * e]; e++)
      sum = add3(sum, LOAD3(shares + 9 * (int64)child_index[e], children[2 * e] - 1));
    STORE3(force, i, add3(LOAD3(force, i), sum));
    if (!isfinite(sum.x + sum.y + sum.z)) HALT(FORCE_NOT_FINITE);
  }
END_KERNEL
