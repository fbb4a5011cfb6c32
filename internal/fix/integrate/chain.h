// A Nosé-Hoover chain, by the splitting of Martyna, Tuckerman, Tobias and Klein (1996).
#pragma once

enum Chains { LONGEST_CHAIN = 16 };

typedef struct { coord position[LONGEST_CHAIN], velocity[LONGEST_CHAIN]; } Chain;

// `mass` is that of every link but the first. The `last` values are those of when the chain last moved.
typedef struct {
  int length, loops;
  real freedom, kT, last_kT, first_mass, last_first_mass, mass, drag;
} Bath;

INLINE real link_force(const real *u, const Bath *b, int k, real twice_energy, int stale) {
  if (k == 0) return b->first_mass > 0 ? (twice_energy - b->freedom * b->kT) / b->first_mass : 0;
  const real before = k > 1 ? b->mass : stale ? b->last_first_mass : b->first_mass;
  return (before * u[k - 1] * u[k - 1] - (stale ? b->last_kT : b->kT)) / b->mass;
}

// Advances the chain by half a step, and returns the factor for the velocities that it acts on.
INLINE real half_step(Chain *chain, Bath b, real twice_energy, real dt) {
  real u[LONGEST_CHAIN + 1], friction[LONGEST_CHAIN], factor = 1;
  const real h = dt / b.loops;
  ROLLED for (int k = 0; k <= b.length; k++) u[k] = k < b.length ? chain->velocity[k] : 0;
  ROLLED for (int loop = 0; loop < b.loops && b.length > 0; loop++) {
    ROLLED for (int k = b.length - 1; k >= 0; k--) {
      const real z = friction[k] = exp(-h / 8 * u[k + 1]);
      u[k] = (u[k] * z + h / 4 * link_force(u, &b, k, twice_energy, loop == 0)) * b.drag * z;
    }
    const real shrink = exp(-h / 2 * u[0]);
    factor *= shrink, twice_energy *= shrink * shrink;
    ROLLED for (int k = 0; k < b.length; k++) {
      chain->position[k] += h / 2 * u[k];
      u[k] = (u[k] * friction[k] + h / 4 * link_force(u, &b, k, twice_energy, 0)) * friction[k];
    }
  }
  ROLLED for (int k = 0; k < b.length; k++) chain->velocity[k] = u[k];
  return factor;
}
