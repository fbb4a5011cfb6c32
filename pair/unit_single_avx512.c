#define UNIT pair_single_avx512
#define PRECISION SINGLE
#define SIMD AVX512
#include "styles.h"
