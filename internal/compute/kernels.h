#include "dialect.h"
#include "ellipsoid.h"
#include "group.h"
#include "packed.h"

// The weights of the three cross terms are LAMMPS's, though a tensor would have others.
INLINE void add_products(real sums[6], vec3 weight, vec3 v) {
  sums[0] += weight.x * v.x * v.x, sums[1] += weight.y * v.y * v.y, sums[2] += weight.z * v.z * v.z;
  sums[3] += weight.x * v.x * v.y, sums[4] += weight.y * v.x * v.z, sums[5] += weight.z * v.y * v.z;
}

// Six columns of m v v if there is a `v`, plus I omega omega in body axes if there is an `angmom`.
KERNEL(kinetic_tensor, GROUP_PARAMETERS IN(coord, mass) IN(coord, v) IN(coord, angmom) IN(coord, q) IN(coord, shape)
                       OUT(coord, columns) VAL(int, rows))
  FOR_EACH(i) {
    real sums[6] = {0, 0, 0, 0, 0, 0};
    if (v && IN_GROUP(i)) add_products(sums, make3(mass[i], mass[i], mass[i]), LOAD3(v, i));
    if (angmom && IN_GROUP(i)) {
      const vec3 inertia = principal_inertia(mass[i], LOAD3(shape, i)), body = to_body_axes(load_quat(q, i), LOAD3(angmom, i));
      add_products(sums, inertia, make3(body.x / inertia.x, body.y / inertia.y, body.z / inertia.z));
    }
    UNROLL for (int k = 0; k < 6; k++) columns[(int64)k * rows + i] = sums[k];
  }
END_KERNEL
