#include "link.h"

typedef struct { real k, angle; } angle_harmonic_Coefficients;

ANGLE_KERNEL(angle_harmonic)
  const real bend = acos(cosine) - c->angle;
  energy = c->k * bend * bend, slope = -2 * c->k * bend / fmax((real)sqrt(1 - cosine * cosine), R(0.001));
END_ANGLE

typedef struct { real k; } angle_cosine_Coefficients;

ANGLE_KERNEL(angle_cosine)
  energy = c->k * (1 + cosine), slope = c->k;
END_ANGLE
