#define UNIT compute_single
#define PRECISION SINGLE
#include "kernels.h"
