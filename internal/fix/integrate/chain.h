// A Nosé-Hoover chain, by the splitting of Martyna, Tuckerman, Tobias and Klein (1996).
#pragma once

enum Chains { LONGEST_CHAIN = 16 };

typedef struct { coord position[LONGEST_CHAIN], velocity[LONGEST_CHAIN]; } Chain;

// `mass` is that of every link but the first. The `last` values are those of when the chain last moved.
typedef struct {
  int length, loops;
  real freedom, kT, last_kT, first_mass, last_first_mass, mass, drag;
} Bath;

// Exponents within a step are tiny, and one thread waits for each in turn. The series is exact to the last bit.
INLINE real gentle_exp(real x) {
  if (!(fabs(x) < R(0.015625))) return exp(x);
  const real x2 = x * x, late = (1 / R(24.0) + x * (1 / R(120.0))) + x2 * (1 / R(720.0) + x * (1 / R(5040.0)));
  return 1 + (x + x2 * ((R(0.5) + x * (1 / R(6.0))) + x2 * late));
}

// `previous` is the velocity of the link before.
INLINE real link_force(real previous, const Bath *b, int k, real twice_energy, int stale) {
  if (k == 0) return b->first_mass > 0 ? (twice_energy - b->freedom * b->kT) * inv(b->first_mass) : 0;
  const real before = k > 1 ? b->mass : stale ? b->last_first_mass : b->first_mass;
  return (before * previous * previous - (stale ? b->last_kT : b->kT)) * inv(b->mass);
}

// Advances the chain by half a step, and returns the factor for the velocities that it acts on.
INLINE real half_step(LOCAL Chain *chain, Bath b, real twice_energy, real dt) {
  LOCAL coord *const u = chain->velocity;
  real friction[LONGEST_CHAIN], factor = 1;
  const real h = dt / b.loops;
  ROLLED for (int loop = 0; loop < b.loops && b.length > 0; loop++) {
    real last = 0; // the velocity that has just been found
    ROLLED for (int k = b.length - 1; k >= 0; k--) {
      const real z = friction[k] = gentle_exp(-h / 8 * last);
      u[k] = last = (u[k] * z + h / 4 * link_force(u[k - (k > 0)], &b, k, twice_energy, loop == 0)) * b.drag * z;
    }
    const real shrink = gentle_exp(-h / 2 * last);
    factor *= shrink, twice_energy *= shrink * shrink;
    ROLLED for (int k = 0; k < b.length; k++) {
      chain->position[k] += h / 2 * u[k];
      u[k] = last = (u[k] * friction[k] + h / 4 * link_force(last, &b, k, twice_energy, 0)) * friction[k];
    }
  }
  return factor;
}
