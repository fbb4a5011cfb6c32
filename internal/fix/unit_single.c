#define UNIT fix_single
#define PRECISION SINGLE
#include "kernels.h"
