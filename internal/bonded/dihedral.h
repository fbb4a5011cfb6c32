#include "link.h"

typedef struct { real k, sign, n; } dihedral_harmonic_Coefficients;

DIHEDRAL_KERNEL(dihedral_harmonic)
  energy = c->k + c->k * c->sign * cos(c->n * phi), slope = -c->k * c->sign * c->n * sin(c->n * phi);
END_DIHEDRAL

typedef struct { real amplitude[5]; } dihedral_series_Coefficients;

DIHEDRAL_KERNEL(dihedral_series)
  energy = c->amplitude[0], slope = 0;
  for (int n = 1; n <= 4; n++) energy += c->amplitude[n] * cos(n * phi), slope -= c->amplitude[n] * n * sin(n * phi);
END_DIHEDRAL
