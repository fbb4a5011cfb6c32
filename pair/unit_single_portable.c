#define UNIT pair_single_portable
#define PRECISION SINGLE
#define SIMD PORTABLE
#include "styles.h"
