#define UNIT pair_single_avx2
#define PRECISION SINGLE
#define SIMD AVX2
#include "styles.h"
