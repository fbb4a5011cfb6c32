#define UNIT primitives_double
#define PRECISION DOUBLE
#include "kernels.h"
