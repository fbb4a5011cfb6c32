#define UNIT bins_double
#define PRECISION DOUBLE
#include "bins.h"
