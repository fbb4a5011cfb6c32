#define UNIT domain_mixed
#define PRECISION MIXED
#include "kernels.h"
