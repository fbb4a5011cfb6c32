#define UNIT rows_single_portable
#define PRECISION SINGLE
#define SIMD PORTABLE
#include "row_kernels.h"
