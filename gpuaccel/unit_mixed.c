#define UNIT primitives_mixed
#define PRECISION MIXED
#include "kernels.h"
