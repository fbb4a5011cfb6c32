// The rotation of a solid ellipsoid.
#ifndef ELLIPSOID_H
#define ELLIPSOID_H

INLINE vec3 principal_inertia(real mass, vec3 semi_axes) {
  const vec3 s = mul3(semi_axes, semi_axes);
  return scale3(R(0.2) * mass, make3(s.y + s.z, s.x + s.z, s.x + s.y));
}

INLINE vec3 to_body_axes(quat q, vec3 v) {
  const vec3 axis = make3(q.x, q.y, q.z), t = scale3(2, cross3(v, axis));
  return add3(add_scaled3(v, q.w, t), cross3(t, axis));
}

#endif
