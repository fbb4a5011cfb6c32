#define UNIT atom_single
#define PRECISION SINGLE
#include "kernels.h"
