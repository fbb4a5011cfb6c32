#define UNIT fix_double
#define PRECISION DOUBLE
#include "kernels.h"
