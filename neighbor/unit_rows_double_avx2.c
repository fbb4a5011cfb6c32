#define UNIT rows_double_avx2
#define PRECISION DOUBLE
#define SIMD AVX2
#include "row_kernels.h"
