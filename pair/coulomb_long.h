// The pairs of Ewald's sum, with or without Lennard-Jones.
#include "lennard_jones.h"
#include "screening.h"

#define LONG_WITH_LJ (1 << SCREENED_OPTIONS)

// The first four are all that a step without tallies loads.
typedef struct {
  real lj_cutoff2, sigma2, epsilon4, strength;
  real offset, cutoff2, self_energy;
} coulomb_long_Coefficients;

INLINE Interaction coulomb_long_evaluate(Pair pair, const coulomb_long_Coefficients *c, int options) {
  Interaction out = screened_coulomb(pair, c->strength, options);
  if (options & LONG_WITH_LJ) {
    pair.inside = pair.distinct & (pair.r2 < c->lj_cutoff2) & (pair.weight != 0);
    const Interaction lj = lennard_jones(pair, c->sigma2, c->epsilon4, c->offset);
    out.force = add3(out.force, lj.force), out.energy = lj.energy;
  }
  return out;
}

#define STYLE coulomb_long
#define CHARGED 1
#include "force_loop.h"
