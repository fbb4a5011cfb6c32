#define UNIT domain_double
#define PRECISION DOUBLE
#include "kernels.h"
