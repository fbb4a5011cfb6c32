#define UNIT pair_double_avx512
#define PRECISION DOUBLE
#define SIMD AVX512
#include "styles.h"
