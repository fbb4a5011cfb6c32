#define UNIT rows_double_portable
#define PRECISION DOUBLE
#define SIMD PORTABLE
#include "row_kernels.h"
