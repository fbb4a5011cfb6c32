// U = D0 (e² - 2 e), with e = exp(-alpha (r - r0))
#include "evaluator.h"

typedef struct { real cutoff2, depth, alpha, length, offset; } morse_Coefficients;

INLINE Interaction morse_evaluate(Pair pair, const morse_Coefficients *c, int options) {
  const real inv_r = choose(pair.inside & (pair.r2 > 0), inv_sqrt(pair.r2), 0), depth = pair.weight * c->depth;
  const real e = choose(pair.inside, exponential(-c->alpha * (pair.r2 * inv_r - c->length)), 0);
  const Interaction out = {scale3(-2 * c->alpha * depth * e * (e - 1) * inv_r, pair.r),
                           choose(pair.inside, depth * e * (e - 2) - pair.weight * c->offset, 0)};
  return out;
}

#define STYLE morse
#include "force_loop.h"
