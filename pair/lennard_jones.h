#pragma once
#include "evaluator.h"

// U = 4 epsilon ((sigma / r)^12 - (sigma / r)^6) - offset
INLINE Interaction lennard_jones(Pair pair, real sigma2, real epsilon4, real offset) {
  const real inv_r2 = choose(pair.inside, inv(pair.r2), 0);
  epsilon4 *= pair.weight, offset *= pair.weight;
  const real s2 = sigma2 * inv_r2, s6 = s2 * s2 * s2;
  const Interaction out = {scale3(s6 * inv_r2 * (6 * epsilon4 - 12 * epsilon4 * s6), pair.r),
                           choose(pair.inside, epsilon4 * s6 * (s6 - 1) - offset, 0)};
  return out;
}
