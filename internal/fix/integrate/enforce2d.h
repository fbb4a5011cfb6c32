#include "group.h"

KERNEL(enforce2d, GROUP_PARAMETERS OUT(coord, v) OUT(pfloat, force) OUT(coord, angmom) OUT(pfloat, torque)
       STATUS_PARAMETERS)
  RETURN_IF_HALTED();
  FOR_EACH(i) {
    if (!IN_GROUP(i)) continue;
    v[3 * i + 2] = force[3 * i + 2] = 0;
    if (angmom) angmom[3 * i] = angmom[3 * i + 1] = torque[3 * i] = torque[3 * i + 1] = 0;
  }
END_KERNEL
