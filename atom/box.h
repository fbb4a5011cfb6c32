// The box in device memory, as system.DeviceBox lays it out: its corners and tilts, and then their
// rates under fix deform.
#pragma once

#define BOX_VALUES 9

typedef struct {
  vec3 lo, length;
  real xy, xz, yz;
} Box;

#define BOX_FROM(v) {LOAD3(v, 0), sub3(LOAD3(v, 1), LOAD3(v, 0)), (v)[6], (v)[7], (v)[8]}

INLINE Box load_box(GLOBAL const coord *values) {
  const Box box = BOX_FROM(values);
  return box;
}

INLINE Box load_box_rates(GLOBAL const coord *values) { return load_box(values + BOX_VALUES); }

// The vector that goes s times along each edge.
INLINE vec3 along_edges(const Box *box, vec3 s) {
  return make3(s.x * box->length.x + s.y * box->xy + s.z * box->xz,
               s.y * box->length.y + s.z * box->yz, s.z * box->length.z);
}

INLINE vec3 in_edges(const Box *box, vec3 d) {
  const real z = d.z / box->length.z, y = (d.y - box->yz * z) / box->length.y;
  return make3((d.x - box->xy * y - box->xz * z) / box->length.x, y, z);
}

INLINE vec3 fractional(const Box *box, vec3 x) { return in_edges(box, sub3(x, box->lo)); }

INLINE vec3 from_fractional(const Box *box, vec3 s) { return add3(box->lo, along_edges(box, s)); }

// The image of a difference that is nearest in fractional coordinates. `axes` has a bit for each periodic axis.
INLINE vec3 shortest(const Box *box, int axes, vec3 d) {
  const vec3 l = box->length;
  if (fabs(d.x) < R(0.25) * l.x && fabs(d.y) < R(0.25) * l.y && fabs(d.z) < R(0.25) * l.z) return d;
  const vec3 s = in_edges(box, d);
  return sub3(d, along_edges(box, make3(axes & 1 ? rint(s.x) : 0, axes & 2 ? rint(s.y) : 0, axes & 4 ? rint(s.z) : 0)));
}

INLINE vec3 unwrapped(const Box *box, GLOBAL const coord *x, GLOBAL const int *image, int i) {
  return add3(LOAD3(x, i), along_edges(box, LOAD3(image, i)));
}
