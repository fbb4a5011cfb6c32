#define UNIT atom_mixed
#define PRECISION MIXED
#include "kernels.h"
