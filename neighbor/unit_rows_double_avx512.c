#define UNIT rows_double_avx512
#define PRECISION DOUBLE
#define SIMD AVX512
#include "row_kernels.h"
