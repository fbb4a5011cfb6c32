#define UNIT compute_mixed
#define PRECISION MIXED
#include "kernels.h"
