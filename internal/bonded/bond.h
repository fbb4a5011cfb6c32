#include "link.h"

typedef struct { real k, length; } bond_harmonic_Coefficients;

BOND_KERNEL(bond_harmonic)
  energy = spring(c->k, c->length, r2, &pull);
END_BOND

typedef struct { real k, longest, epsilon, sigma; } bond_fene_Coefficients;

BOND_KERNEL(bond_fene)
  const real slack = 1 - r2 / (c->longest * c->longest);
  const real bounded = fmax(slack, R(0.1)); // as in LAMMPS, the force stops growing near R0
  if (slack <= 0) RAISE_ALARM(id[i], id[i] + entries[2 * e + 1]);
  energy = tallies ? R(-0.5) * c->k * c->longest * c->longest * log(bounded) : 0, pull = c->k / bounded;
  if (r2 < R(1.25992104989487316) * c->sigma * c->sigma) {
    const real inv_r2 = inv(r2), s2 = c->sigma * c->sigma * inv_r2, s6 = s2 * s2 * s2;
    energy += 4 * c->epsilon * s6 * (s6 - 1) + c->epsilon, pull -= 48 * c->epsilon * s6 * (s6 - R(0.5)) * inv_r2;
  }
END_BOND
