// CHARMM's pairs: Lennard-Jones that is switched off between two cutoffs, and charges that are switched or screened.
#include "lennard_jones.h"
#include "screening.h"

#define CHARMM_SCREENED (1 << SCREENED_OPTIONS)
#define CHARMM_SWITCHES_FORCE (2 << SCREENED_OPTIONS)

// The first four are all that a pair loads.
typedef struct { real cutoff2, sigma2, epsilon4, strength, self_energy; } charmm_Coefficients;

// What `shared` holds; the fit of screening.h follows. A fade is outer², and 1 / (outer² - inner²).
// A power is the two constants of switched_power.
enum Charmm {
  CHARMM_LJ_FADE,
  CHARMM_COULOMB_FADE = CHARMM_LJ_FADE + 2,
  CHARMM_INNER2 = CHARMM_COULOMB_FADE + 2,
  CHARMM_INV_OUTER2,
  CHARMM_OUTER,
  CHARMM_SIXTH,
  CHARMM_TWELFTH = CHARMM_SIXTH + 2,
  CHARMM_FIT = CHARMM_TWELFTH + 2
};

// S = u² (3 - 2 u), where u falls linearly in r², from 1 at the inner cutoff to 0 at the outer one.
INLINE Radial charmm_fade(real r2, const pfloat *fade) {
  const real line = (fade[0] - r2) * fade[1], u = choose(line < 1, choose(line > 0, line, 0), 1);
  const Radial s = {u * u * (3 - 2 * u), 12 * fade[1] * u * (u - 1)};
  return s;
}

INLINE Interaction energy_switched(Pair pair, const charmm_Coefficients *c) {
  const Radial s = charmm_fade(pair.r2, pair.shared + CHARMM_LJ_FADE);
  const Interaction lj = lennard_jones(pair, c->sigma2, c->epsilon4, splat(0));
  const Interaction out = {add3(scale3(s.value, lj.force), scale3(s.slope * lj.energy, pair.r)), s.value * lj.energy};
  return out;
}

// x², with x = (outer / r)^m, as Steinbach and Brooks (1994) switch its force: k[0] (x - 1)² between the cutoffs,
// and x² - k[1] within. The slope is still to be multiplied by -2 m / r².
INLINE Radial switched_power(real x, mask between, const pfloat *k) {
  const real base = choose(between, x - 1, x), scaled = choose(between, k[0] * base, base);
  const Radial out = {scaled * base - choose(between, 0, k[1]), scaled * x};
  return out;
}

INLINE Interaction force_switched(Pair pair, const charmm_Coefficients *c) {
  const pfloat *all = pair.shared;
  const mask between = pair.r2 >= all[CHARMM_INNER2];
  const real inv_r = choose(pair.inside, inv_sqrt(pair.r2), 0), ratio = all[CHARMM_OUTER] * inv_r;
  const real x = ratio * ratio * ratio, s2 = c->sigma2 * all[CHARMM_INV_OUTER2], s6 = s2 * s2 * s2;
  const Radial sixth = switched_power(x, between, all + CHARMM_SIXTH);
  const Radial twelfth = switched_power(x * x, between, all + CHARMM_TWELFTH);
  const real depth = pair.weight * c->epsilon4 * s6;
  const Interaction out = {scale3(depth * (6 * sixth.slope - 12 * s6 * twelfth.slope) * inv_r * inv_r, pair.r),
                           choose(pair.inside, depth * (s6 * twelfth.value - sixth.value), 0)};
  return out;
}

// S scales both the energy and the force, so the force is not the energy's slope. LAMMPS's dynamics follow this
// force, and the slope is many times as large.
INLINE Interaction switched_coulomb(Pair pair, real strength) {
  const real inv_r = choose(pair.inside & (pair.coulomb_weight != 0), inv_sqrt(pair.r2), 0);
  const Radial s = charmm_fade(pair.r2, pair.shared + CHARMM_COULOMB_FADE);
  const real energy = pair.coulomb_weight * strength * pair.charges * inv_r * s.value;
  const Interaction out = {scale3(-energy * inv_r * inv_r, pair.r), splat(0), energy};
  return out;
}

INLINE Interaction charmm_evaluate(Pair pair, const charmm_Coefficients *c, int options) {
  Pair charges = pair;
  charges.shared += options & CHARMM_SCREENED ? CHARMM_FIT : 0;
  Interaction out = options & CHARMM_SCREENED ? screened_coulomb(charges, c->strength, options)
                                              : switched_coulomb(charges, c->strength);
  pair.inside &= (pair.r2 < pair.shared[CHARMM_LJ_FADE]) & (pair.weight != 0);
  const Interaction lj = options & CHARMM_SWITCHES_FORCE ? force_switched(pair, c) : energy_switched(pair, c);
  out.force = add3(out.force, lj.force), out.energy = lj.energy;
  return out;
}

#define STYLE charmm
#define CHARGED 1
#include "force_loop.h"
