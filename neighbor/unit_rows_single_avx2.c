#define UNIT rows_single_avx2
#define PRECISION SINGLE
#define SIMD AVX2
#include "row_kernels.h"
