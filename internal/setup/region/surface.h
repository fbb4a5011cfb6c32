// Where a particle meets the surface of a region. A contact is the vector from the surface to the particle.
#pragma once
#include "region.h"

#define MOST_CONTACTS 6

INLINE real clamped(real x, real lo, real hi) { return x < lo ? lo : x > hi ? hi : x; }

INLINE vec3 unit_along(int axis) { return make3(axis == 0, axis == 1, axis == 2); }

INLINE vec3 shorter(vec3 a, vec3 b) { return dot3(b, b) < dot3(a, a) ? b : a; }

INLINE vec3 from_segment(vec3 x, vec3 start, vec3 span) {
  const vec3 d = sub3(x, start);
  return add_scaled3(d, dot3(span, span) > 0 ? -clamped(dot3(d, span) / dot3(span, span), 0, 1) : 0, span);
}

INLINE int block_contacts(GLOBAL const coord *v, int outside, vec3 x, vec3 *contacts) {
  if (outside) {
    contacts[0] = sub3(x, make3(clamped(x.x, v[0], v[3]), clamped(x.y, v[1], v[4]), clamped(x.z, v[2], v[5])));
    return 1;
  }
  for (int face = 0; face < 6; face++)
    contacts[face] = scale3(dot3(x, unit_along(face % 3)) - v[face], unit_along(face % 3));
  return 6;
}

INLINE int prism_contacts(GLOBAL const coord *v, int outside, vec3 x, vec3 *contacts) {
  const Box box = load_box(v);
  vec3 nearest = sub3(x, box.lo);
  for (int face = 0; face < 6; face++) {
    const vec3 row = prism_row(v, face % 3), axis = unit_along(face % 3);
    contacts[face] = scale3((dot3(row, sub3(x, box.lo)) - face / 3) / dot3(row, row), row);
    const vec3 foot = prism_fractions(v, sub3(x, contacts[face]));
    if (between3(sub3(foot, mul3(foot, axis)), zero3(), make3(1, 1, 1))) nearest = shorter(nearest, contacts[face]);
  }
  if (!outside) return 6;
  for (int edge = 0; edge < 12; edge++) {
    const vec3 corner =
        add_scaled3(scale3(edge / 3 % 2, unit_along((edge + 1) % 3)), edge / 6, unit_along((edge + 2) % 3));
    nearest = shorter(nearest, from_segment(x, from_fractional(&box, corner), along_edges(&box, unit_along(edge % 3))));
  }
  contacts[0] = nearest;
  return 1;
}

// A point on the axis has no nearest point on the side, and meets only the ends.
INLINE int cone_contacts(GLOBAL const coord *v, int outside, vec3 x, vec3 *contacts) {
  const vec3 axis = LOAD3(v, 1), across = from_cone_axis(v, x);
  const real r = length_of(across), along = dot3(x, axis), widening = v[CONE_RADIUS_HI] - v[CONE_RADIUS_LO];
  // These are in the plane of r and the axis. A cylinder's ends may be too far away to measure from.
  const vec3 low = make3(r - v[CONE_RADIUS_LO], along - v[CONE_LO], 0);
  const vec3 high = make3(r - v[CONE_RADIUS_HI], along - v[CONE_HI], 0);
  contacts[0] = make3(low.x > 0 && outside ? low.x : 0, low.y, 0);
  contacts[1] = make3(high.x > 0 && outside ? high.x : 0, high.y, 0);
  contacts[2] = widening != 0 ? from_segment(low, zero3(), make3(widening, v[CONE_HI] - v[CONE_LO], 0))
                              : make3(low.x, along - clamped(along, v[CONE_LO], v[CONE_HI]), 0);
  if (outside) contacts[0] = shorter(shorter(contacts[0], contacts[1]), contacts[2]);
  for (int k = 0; k < 3; k++)
    contacts[k] = add_scaled3(scale3(contacts[k].y, axis), r > 0 ? contacts[k].x / r : 0, across);
  return outside ? 1 : r > 0 ? 3 : 2;
}

// From within, a particle meets each face of a shape; from outside, the nearest point alone.
INLINE int shape_contacts(int kind, GLOBAL const coord *v, int outside, vec3 x, vec3 *contacts) {
  if (kind == BLOCK) return block_contacts(v, outside, x, contacts);
  if (kind == PRISM) return prism_contacts(v, outside, x, contacts);
  if (kind == CONE) return cone_contacts(v, outside, x, contacts);
  const vec3 d = sub3(x, LOAD3(v, 0)), second = LOAD3(v, 1);
  if (kind == SPHERE && dot3(d, d) == 0) return 0;
  contacts[0] = kind == PLANE ? scale3(dot3(d, second), second) : scale3(1 - second.x / length_of(d), d);
  return 1;
}

// Returns the contacts within the cutoff with the shape at index k, where that is the surface of the whole region.
INLINE int region_contacts(GLOBAL const coord *table, int nodes, int k, vec3 x, real cutoff, vec3 *contacts) {
  GLOBAL const coord *node = table + k * NODE_WIDTH;
  const int kind = (int)node[NODE_KIND], outside = node[NODE_OUTSIDE] != 0;
  if (kind >= UNION) return 0;
  const vec3 unmoved = before_motion(node, x);
  if (shape_holds(kind, node + NODE_VALUES, unmoved) == outside) return 0;
  const int found = shape_contacts(kind, node + NODE_VALUES, outside, unmoved, contacts);
  int kept = 0;
  for (int c = 0; c < found; c++) {
    if (!(length_of(contacts[c]) < cutoff)) continue;
    const vec3 contact = node[NODE_MOVED] != 0 ? to_lab_axes(turn_of(node), contacts[c]) : contacts[c];
    const vec3 point = sub3(x, contact);
    if (holds(table, nodes, point, k, 1) && !holds(table, nodes, point, k, 0)) contacts[kept++] = contact;
  }
  return kept;
}
