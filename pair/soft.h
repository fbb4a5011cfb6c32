// U = A (1 + cos(pi r / cutoff))
#include "evaluator.h"

typedef struct { real cutoff2, height, wavenumber; } soft_Coefficients;

INLINE Interaction soft_evaluate(Pair pair, const soft_Coefficients *c, int options) {
  const real inv_r = choose(pair.r2 > 0, inv_sqrt(pair.r2), 0), height = pair.weight * c->height;
  // Taylor series about the middle of the range, since vectors have no sine.
  const real u = choose(pair.inside, c->wavenumber * pair.r2 * inv_r, 0) - R(1.57079632679489662), u2 = u * u;
  real sine = splat(1), cosine = splat(1);
  UNROLL for (int k = REAL_IS_DOUBLE ? 22 : 12; k > 0; k -= 2) {
    sine = 1 - sine * u2 * (R(1.0) / (k * (k + 1)));
    cosine = 1 - cosine * u2 * (R(1.0) / (k * (k - 1)));
  }
  const Interaction out = {scale3(choose(pair.inside, -height * c->wavenumber * cosine * inv_r, 0), pair.r),
                           choose(pair.inside, height * (1 - u * sine), 0)};
  return out;
}

#define STYLE soft
#include "force_loop.h"
