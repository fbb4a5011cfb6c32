#pragma once
#include "evaluator.h"

// U = 4 epsilon ((sigma / r)^12 - (sigma / r)^6) - offset. Outside, inv_r2 is zero.
INLINE Radial radial_lennard_jones(Pair pair, real inv_r2, real sigma2, real epsilon4, real offset) {
  epsilon4 *= pair.weight, offset *= pair.weight;
  const real s2 = sigma2 * inv_r2, s6 = s2 * s2 * s2;
  const Radial u = {choose(pair.inside, epsilon4 * s6 * (s6 - 1) - offset, 0),
                    s6 * inv_r2 * (6 * epsilon4 - 12 * epsilon4 * s6)};
  return u;
}

INLINE Interaction lennard_jones(Pair pair, real sigma2, real epsilon4, real offset) {
  const Radial u = radial_lennard_jones(pair, choose(pair.inside, inv(pair.r2), 0), sigma2, epsilon4, offset);
  const Interaction out = {scale3(u.slope, pair.r), u.value};
  return out;
}
