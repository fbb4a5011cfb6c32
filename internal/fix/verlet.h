// Velocity Verlet. A launch gives `kicks` half kicks, and then a drift if dt is not zero: two kicks
// and a drift are the end of one step and the start of the next.
#pragma once
#include "ellipsoid.h"
#include "group.h"
#include "motion.h"

#define VERLET_PARAMETERS                                                                       \
  GROUP_PARAMETERS OUT(coord, x) OUT(coord, v) IN(pfloat, force) IN(coord, mass) VAL(int, kicks) \
  VAL(coord, half_kick) VAL(coord, dt) MOTION_PARAMETERS

INLINE vec3 kicked(vec3 momentum, int kicks, real factor, vec3 push) {
  for (int k = 0; k < kicks; k++) momentum = add_scaled3(momentum, factor, push);
  return momentum;
}

#define TRANSLATE(i)                                                                    \
  const vec3 velocity = kicked(LOAD3(v, i), kicks, half_kick / mass[i], LOAD3(force, i)); \
  const vec3 moved = add_scaled3(LOAD3(x, i), dt, velocity);                            \
  STORE3(v, i, velocity);                                                               \
  if (dt != 0) {                                                                        \
    STORE3(x, i, moved);                                                                \
    MOVED_TO(i, moved);                                                                 \
  }

INLINE quat normalized_sum(real a, quat p, real b, quat q) {
  const quat s = {a * p.w + b * q.w, a * p.x + b * q.x, a * p.y + b * q.y, a * p.z + b * q.z};
  const real n = inv_sqrt(PLUS_PRODUCT(PLUS_PRODUCT(PLUS_PRODUCT(s.w * s.w, s.x, s.x), s.y, s.y), s.z, s.z));
  const quat unit = {n * s.w, n * s.x, n * s.y, n * s.z};
  return unit;
}

// Twice dq/dt: q ⊗ (0, omega), with omega in body axes.
INLINE quat turning_at(quat q, vec3 omega) {
  const vec3 axis = make3(q.x, q.y, q.z), turn = add_scaled3(cross3(axis, omega), q.w, omega);
  const quat rate = {-dot3(axis, omega), turn.x, turn.y, turn.z};
  return rate;
}

INLINE quat spin(quat q, vec3 angmom, vec3 inverse_inertia) {
  return turning_at(q, mul3(inverse_inertia, to_body_axes(q, angmom)));
}

// A dipole keeps its length as it turns.
INLINE vec3 as_long_as(vec3 old, vec3 turned) {
  const real wanted = dot3(old, old), found = dot3(turned, turned);
  if (found == 0) return old;
  return add_scaled3(turned, (wanted - found) / (found + sqrt(found) * sqrt(wanted)), turned); // rounds with no bias
}

// Richardson extrapolation from one whole Euler step and two half ones.
INLINE quat rotated(quat q, vec3 angmom, vec3 inverse, real dt) {
  const quat rate = spin(q, angmom, inverse);
  const quat whole = normalized_sum(1, q, R(0.5) * dt, rate), halfway = normalized_sum(1, q, R(0.25) * dt, rate);
  const quat halves = normalized_sum(1, halfway, R(0.25) * dt, spin(halfway, angmom, inverse));
  return normalized_sum(2, halves, -1, whole);
}

#define TURN_TO(i, turned)                                                                        \
  do {                                                                                            \
    const quat turned_ = (turned);                                                                \
    q[4 * i] = turned_.w, q[4 * i + 1] = turned_.x, q[4 * i + 2] = turned_.y, q[4 * i + 3] = turned_.z; \
    orientation[i] = pack_orientation(turned_);                                                   \
  } while (0)
