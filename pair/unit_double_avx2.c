#define UNIT pair_double_avx2
#define PRECISION DOUBLE
#define SIMD AVX2
#include "styles.h"
