#define UNIT domain_single
#define PRECISION SINGLE
#include "kernels.h"
