#include "dialect.h"
#include "ellipsoid.h"
#include "group.h"
#include "packed.h"

INLINE void add_products(real sums[6], vec3 a, vec3 b) {
  sums[0] += a.x * b.x, sums[1] += a.y * b.y, sums[2] += a.z * b.z;
  sums[3] += a.x * b.y, sums[4] += a.x * b.z, sums[5] += a.y * b.z;
}

// Six columns of m v v if there is a `v`, plus I omega omega in body axes if there is an `angmom`.
KERNEL(kinetic_tensor, GROUP_PARAMETERS IN(coord, mass) IN(coord, v) IN(coord, angmom) IN(coord, q) IN(coord, shape)
                       OUT(coord, columns) VAL(int, rows))
  FOR_EACH(i) {
    real sums[6] = {0, 0, 0, 0, 0, 0};
    if (v && IN_GROUP(i)) add_products(sums, scale3(mass[i], LOAD3(v, i)), LOAD3(v, i));
    if (angmom && IN_GROUP(i)) {
      const vec3 inertia = principal_inertia(mass[i], LOAD3(shape, i)), body = to_body_axes(load_quat(q, i), LOAD3(angmom, i));
      add_products(sums, body, make3(body.x / inertia.x, body.y / inertia.y, body.z / inertia.z));
    }
    UNROLL for (int k = 0; k < 6; k++) columns[(int64)k * rows + i] = sums[k];
  }
END_KERNEL
