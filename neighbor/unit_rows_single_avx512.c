#define UNIT rows_single_avx512
#define PRECISION SINGLE
#define SIMD AVX512
#include "row_kernels.h"
