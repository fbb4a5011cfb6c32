#define UNIT primitives_single
#define PRECISION SINGLE
#include "kernels.h"
