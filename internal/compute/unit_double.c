#define UNIT compute_double
#define PRECISION DOUBLE
#include "kernels.h"
