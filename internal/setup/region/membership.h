// A site on a surface must fall on the same side on every processor.
#if ON_HOST
#pragma GCC optimize("fp-contract=off")
#endif
#include "region.h"

KERNEL(mark_inside, REGION_PARAMETERS IN(coord, x) OUT(coord, inside))
  FOR_EACH(i) inside[i] = IN_REGION(LOAD3(x, i));
END_KERNEL

#if ON_HOST && PRECISION == DOUBLE
int region_holds_point(const double *table, int nodes, double x, double y, double z) {
  return holds(table, nodes, make3(x, y, z), -1, 0);
}
#endif
