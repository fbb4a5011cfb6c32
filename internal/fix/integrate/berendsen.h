#include "pressure.h"
#include "step.h"

// Berendsen and others (1984). `goals` has the start, stop and dt / (period × modulus) of each axis.
KERNEL(relax_box, OUT(coord, box_values) OUT(coord, before) IN(coord, goals) IN(coord, kinetic_sums)
       VAL(coord, kinetic_to_energy) IN(coord, virial_sums) VAL(coord, tail) VAL(int, coupled) VAL(int, dimension)
       STEP_PARAMETERS)
  RETURN_IF_HALTED();
  FOR_EACH(thread) {
    const Box box = load_box(box_values);
    const real volume = volume_of(&box, dimension);
    real kinetic[6], virial[6], stress[6];
    for (int k = 0; k < 6; k++)
      kinetic[k] = kinetic_sums ? kinetic_to_energy * kinetic_sums[k] : 0, virial[k] = virial_sums[k];
    couple(stress, kinetic, virial, tail / volume, coupled, dimension);
    COPY_BOX(before, box_values);
    for (int axis = 0; axis < 3; axis++) {
      const vec3 goal = LOAD3(goals, axis);
      const real factor = cbrt(1 - goal.z * (goal.x + RAMP * (goal.y - goal.x) - stress[axis] / volume));
      if (goal.z != 0) STRETCH_AXIS(box_values, axis, factor, (before[axis] + before[3 + axis]) / 2);
    }
  }
END_KERNEL
