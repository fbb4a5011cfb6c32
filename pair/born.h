// U = A exp((sigma - r) / rho) - C / r⁶ + D / r⁸, with the pairs of Ewald's sum. Buckingham's has no sigma and no D.
#include "screening.h"

#define BORN_IN_FULL (1 << SCREENED_OPTIONS)

// Without tallies, Buckingham's loads only the first four. So Coulomb's constant is in `shared`, and
// a negative own_cutoff2 marks the types that the style does not cover.
typedef struct {
  real own_cutoff2, repulsion, inv_rho, sixth;
  real sigma, eighth, offset, cutoff2;
  real self_energy;
} born_Coefficients;

// What `shared` holds; the fit of screening.h follows.
enum Born { BORN_STRENGTH, BORN_FIT };

INLINE real exponential_of_either_sign(real x) {
  const real decay = exponential(choose(x > 0, -x, x));
  return choose(x > 0, inv(decay), decay);
}

INLINE Interaction born_evaluate(Pair pair, const born_Coefficients *c, int options) {
  const real strength = choose(c->own_cutoff2 < 0, 0, pair.shared[BORN_STRENGTH]);
  pair.shared += BORN_FIT;
  Interaction out = screened_coulomb(pair, strength, options);

  const mask near = pair.distinct & (pair.r2 < c->own_cutoff2) & (pair.weight != 0);
  const real inv_r = choose(near, inv_sqrt(pair.r2), 0), r = pair.r2 * inv_r;
  const real inv_r2 = inv_r * inv_r, inv_r6 = inv_r2 * inv_r2 * inv_r2, sixth = c->sixth * inv_r6;
  real wall = c->repulsion, eighth = splat(0);
  if (options & BORN_IN_FULL) {
    wall *= exponential_of_either_sign((c->sigma - r) * c->inv_rho), eighth = c->eighth * inv_r6 * inv_r2;
  } else {
    wall *= exponential(-r * c->inv_rho);
  }
  const real slope = pair.weight * (6 * sixth - 8 * eighth - wall * r * c->inv_rho) * inv_r2;
  out.force = add3(out.force, scale3(choose(near, slope, 0), pair.r));
  out.energy = choose(near, pair.weight * (wall - sixth + eighth - c->offset), 0);
  return out;
}

#define STYLE born
#define CHARGED 1
#include "force_loop.h"
