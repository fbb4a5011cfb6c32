#include "verlet.h"

// `limited` counts the half kicks that were cut short, in a low and a high word.
KERNEL(nve_limit, VERLET_PARAMETERS VAL(coord, top_speed) OUT(int, limited))
  RETURN_IF_HALTED();
  FOR_EACH(i) {
    if (!IN_GROUP(i)) continue;
    vec3 velocity = LOAD3(v, i);
    for (int k = 0; k < kicks; k++) {
      velocity = kicked(velocity, 1, half_kick / mass[i], LOAD3(force, i));
      if (!longer(velocity, top_speed * top_speed)) continue;
      // The velocity's own square may overflow.
      const vec3 direction = scale3(1 / (fabs(velocity.x) + fabs(velocity.y) + fabs(velocity.z)), velocity);
      velocity = scale3(top_speed * inv_sqrt(dot3(direction, direction)), direction);
      if (atomic_add_int(limited, 1) == -1) atomic_add_int(limited + 1, 1);
    }
    STORE3(v, i, velocity);
    if (dt == 0) continue;
    const vec3 moved = add_scaled3(LOAD3(x, i), dt, velocity);
    STORE3(x, i, moved);
    MOVED_TO(i, moved);
  }
END_KERNEL
