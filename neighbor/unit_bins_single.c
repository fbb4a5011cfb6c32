#define UNIT bins_single
#define PRECISION SINGLE
#include "bins.h"
