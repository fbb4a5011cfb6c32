#define UNIT bins_mixed
#define PRECISION MIXED
#include "bins.h"
