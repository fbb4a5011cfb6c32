// The host compiles every style together. A GPU compiles one header at a time.
#include "lj_cut.h"
#include "gayberne.h"
