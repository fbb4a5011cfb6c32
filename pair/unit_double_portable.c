#define UNIT pair_double_portable
#define PRECISION DOUBLE
#define SIMD PORTABLE
#include "styles.h"
