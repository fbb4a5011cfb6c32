#define UNIT atom_double
#define PRECISION DOUBLE
#include "kernels.h"
