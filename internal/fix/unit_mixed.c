#define UNIT fix_mixed
#define PRECISION MIXED
#include "kernels.h"
