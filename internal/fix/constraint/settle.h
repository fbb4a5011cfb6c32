// SETTLE (Miyamoto and Kollman, 1992): the exact move onto a rigid triangle with two equal satellites.

INLINE vec3 unit3(vec3 v) { return scale3(inv_sqrt(dot3(v, v)), v); }

// `at` is relative to the apex, and `to` is where the three would drift. With no answer, the shifts are not finite.
INLINE void settle(vec3 shift[4], const vec3 at[4], const vec3 to[4], real apex_mass, real mass, real side, real base) {
  const real share = mass / (apex_mass + 2 * mass), rc = base / 2, height = sqrt(side * side - rc * rc);
  const real ra = 2 * share * height, rb = height - ra;
  const vec3 centre = add_scaled3(scale3(1 - 2 * share, to[0]), share, add3(to[1], to[2]));
  const vec3 a = sub3(to[0], centre), b = sub3(to[1], centre), c = sub3(to[2], centre);
  const vec3 ez = unit3(cross3(at[1], at[2])), ex = unit3(cross3(a, ez)), ey = cross3(ez, ex);
  const real xb = dot3(ex, at[1]), yb = dot3(ey, at[1]), xc = dot3(ex, at[2]), yc = dot3(ey, at[2]);

  const real sin_phi = dot3(ez, a) / ra, cos_phi = sqrt(1 - sin_phi * sin_phi);
  const real sin_psi = dot3(ez, sub3(b, c)) / (base * cos_phi);
  const real tilted_x[3] = {0, -rc * sqrt(1 - sin_psi * sin_psi), rc * sqrt(1 - sin_psi * sin_psi)};
  const real tilted_y[3] = {ra * cos_phi, -rb * cos_phi - rc * sin_psi * sin_phi,
                            -rb * cos_phi + rc * sin_psi * sin_phi};

  const real alpha = tilted_x[1] * (xb - xc) + yb * tilted_y[1] + yc * tilted_y[2];
  const real beta = tilted_x[1] * (yc - yb) + xb * tilted_y[1] + xc * tilted_y[2];
  const real gamma = xb * dot3(ey, b) - yb * dot3(ex, b) + xc * dot3(ey, c) - yc * dot3(ex, c);
  const real norm2 = alpha * alpha + beta * beta;
  const real sin_theta = (alpha * gamma - beta * sqrt(norm2 - gamma * gamma)) / norm2;
  const real cos_theta = sqrt(1 - sin_theta * sin_theta);
  UNROLL for (int k = 0; k < 3; k++) {
    const vec3 from = sub3(to[k], centre);
    shift[k] = add_scaled3(scale3(tilted_x[k] * cos_theta - tilted_y[k] * sin_theta - dot3(ex, from), ex),
                           tilted_x[k] * sin_theta + tilted_y[k] * cos_theta - dot3(ey, from), ey);
  }
  shift[3] = zero3();
}
