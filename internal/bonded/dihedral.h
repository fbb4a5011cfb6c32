#include "link.h"

// A type may have any number of these.
typedef struct { real k, sign, n, shift; } dihedral_wave_Coefficients;

DIHEDRAL_KERNEL(dihedral_wave)
  energy = 0, slope = 0;
  for (int wave = 0; wave < count; wave++, c++) {
    const real phase = c->n * phi - c->shift;
    energy += c->k + c->k * c->sign * cos(phase), slope -= c->k * c->sign * c->n * sin(phase);
  }
END_DIHEDRAL

typedef struct { real amplitude[5]; } dihedral_series_Coefficients;

DIHEDRAL_KERNEL(dihedral_series)
  energy = c->amplitude[0], slope = 0;
  for (int n = 1; n <= 4; n++) energy += c->amplitude[n] * cos(n * phi), slope -= c->amplitude[n] * n * sin(n * phi);
END_DIHEDRAL
