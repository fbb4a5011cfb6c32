// U = A exp(-kappa r) / r
#include "evaluator.h"

typedef struct { real cutoff2, strength, kappa, offset; } yukawa_Coefficients;

INLINE Interaction yukawa_evaluate(Pair pair, const yukawa_Coefficients *c, int options) {
  const real inv_r = choose(pair.inside, inv_sqrt(pair.r2), 0), decay = c->kappa * pair.r2 * inv_r;
  const real energy = pair.weight * c->strength * exponential(-decay) * inv_r;
  const Interaction out = {scale3(-energy * (1 + decay) * inv_r * inv_r, pair.r),
                           choose(pair.inside, energy - pair.weight * c->offset, 0)};
  return out;
}

#define STYLE yukawa
#include "force_loop.h"
