// Reads the mesh back at each charge. The mesh counts charge in `unit`, and length in 1 / splitting.
#include "solve.h"

#define GATHER_PARAMETERS \
  SOURCE_PARAMETERS PERIOD_PARAMETERS BLOCK_PARAMETERS ACTION_PARAMETERS VAL(int, order) VAL(coord, unit) STATUS_PARAMETERS

#define FOR_EACH_CLOUD(i)                                                \
  RETURN_IF_HALTED();                                                    \
  LOAD_PERIOD(box);                                                      \
  const int points[3] = INTS3(points), corner[3] = INTS3(corner);        \
  FOR_EACH(i) {                                                          \
    if (charge[i] == 0) continue;                                        \
    const Stencil stencil = stencil_at(&box, CHARGE_AT(i), points, order); \
    const real energy = strength * charge[i] * unit * splitting;         \
    Cloud cloud;                                                         \
    lay_cloud(&cloud, &stencil, points, corner, order);

KERNEL(gather, GATHER_PARAMETERS IN(pfloat4, readings) VAL(int, reading))
  FOR_EACH_CLOUD(i)
    pfloat sum[4] = {0};
    FOR_STENCIL(c, ORDER) FOR_STENCIL(b, ORDER) {
      GLOBAL const pfloat4 *row = readings + POINT_INDEX(0, cloud.at[1][b], cloud.at[2][c]);
      pfloat along[4] = {0};
      FOR_STENCIL(a, ORDER) {
        const pfloat4 value = row[cloud.at[0][a]];
        const pfloat w = cloud.weight[0][a];
        along[0] += w * value.x, along[1] += w * value.y, along[2] += w * value.z, along[3] += w * value.w;
      }
      UNROLL for (int k = 0; k < 4; k++) sum[k] += cloud.weight[2][c] * cloud.weight[1][b] * along[k];
    }
    if (reading == FIELD) {
      PUSH(i, energy * splitting, make3(sum[0], sum[1], sum[2]));
      if (tallies) TALLY_OF(i)[TALLY_ENERGY] += energy * sum[3] / 2;
    } else {
      GLOBAL pfloat *virial = TALLY_OF(i) + TALLY_VIRIAL + (reading == FIRST_VIRIALS ? 0 : 4);
      UNROLL for (int k = 0; k < 4; k++)
        if (k < 2 || reading == FIRST_VIRIALS) virial[k] += energy * sum[k] / 2;
    }
  }
END_KERNEL

// Differentiates the weights, and takes away the force of a charge on itself.
KERNEL(gather_slopes, GATHER_PARAMETERS IN(pfloat2, potential) IN(coord, ripples))
  FOR_EACH_CLOUD(i)
    pfloat value = 0, slope[3] = {0};
    FOR_STENCIL(c, ORDER) FOR_STENCIL(b, ORDER) {
      GLOBAL const pfloat2 *row = potential + POINT_INDEX(0, cloud.at[1][b], cloud.at[2][c]);
      pfloat along = 0, rise = 0;
      FOR_STENCIL(a, ORDER) {
        const pfloat here = row[cloud.at[0][a]].x;
        along += cloud.weight[0][a] * here, rise += cloud.slope[0][a] * here;
      }
      const pfloat y = cloud.weight[1][b], z = cloud.weight[2][c];
      value += y * z * along, slope[0] += y * z * rise;
      slope[1] += cloud.slope[1][b] * z * along, slope[2] += y * cloud.slope[2][c] * along;
    }
    real per_edge[3];
    FOR_AXES(axis) {
      const real angle = 2 * PI * (stencil.fraction[axis] + R(0.5) * (ORDER & 1));
      const real own = -2 * PI * sin(angle) * (ripples[2 * axis] + 4 * ripples[2 * axis + 1] * cos(angle));
      per_edge[axis] = points[axis] * (slope[axis] - own * charge[i] / unit);
    }
    PUSH(i, -energy, gradient(&box, make3(per_edge[0], per_edge[1], per_edge[2])));
    if (tallies) TALLY_OF(i)[TALLY_ENERGY] += energy * value / 2;
  }
END_KERNEL
