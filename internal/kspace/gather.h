// Reads the mesh back at each charge. The mesh counts charge in `unit`, and length in 1 / splitting.
#include "solve.h"

#define GATHER_PARAMETERS                                                \
  SOURCE_PARAMETERS PERIOD_PARAMETERS BLOCK_PARAMETERS ACTION_PARAMETERS \
  VAL(int, order) VAL(coord, unit) STATUS_PARAMETERS

#define ENERGY_OF(i) (strength * charge[i] * unit * splitting) // for each unit of the mesh's potential
#define FOR_EACH_CHARGE(i)                                                \
  RETURN_IF_HALTED();                                                    \
  LOAD_PERIOD(box);                                                      \
  const int points[3] = INTS3(points), corner[3] = INTS3(corner);        \
  FOR_EACH(i) {                                                          \
    if (charge[i] == 0) continue;                                        \
    const Stencil stencil = stencil_at(&box, CHARGE_AT(i), points, order); \
    const real energy = ENERGY_OF(i);

#if ON_HOST
#include "gather_on_host.h"
#else
#define ADD_WEIGHED(sum, weight, four)                                                    \
  sum.x = PLUS_PRODUCT(sum.x, weight, four.x), sum.y = PLUS_PRODUCT(sum.y, weight, four.y), \
  sum.z = PLUS_PRODUCT(sum.z, weight, four.z), sum.w = PLUS_PRODUCT(sum.w, weight, four.w)

INLINE void read_cloud(Four *result, GLOBAL const Four *readings, const Stencil *stencil, const int points[3],
                       const int corner[3], int extent_x, int extent_y, int order) {
  Cloud cloud;
  lay_cloud(&cloud, stencil, points, corner, order);
  Four sum = {0, 0, 0, 0};
  FOR_STENCIL(c, ORDER) FOR_STENCIL(b, ORDER) {
    GLOBAL const Four *row = readings + POINT_INDEX(0, cloud.at[1][b], cloud.at[2][c]);
    Four along = {0, 0, 0, 0};
    FOR_STENCIL(a, ORDER) {
      const Four value = row[cloud.at[0][a]];
      ADD_WEIGHED(along, cloud.weight[0][a], value);
    }
    ADD_WEIGHED(sum, cloud.weight[2][c] * cloud.weight[1][b], along);
  }
  *result = sum;
}
#endif

#define TAKE_READINGS(i, sum, energy)                                                          \
  if (reading == FIELD) {                                                                      \
    PUSH(i, (energy) * splitting, make3(sum[0], sum[1], sum[2]));                              \
    if (tallies) TALLY_OF(i)[TALLY_ENERGY] += (energy) * sum[3] / 2;                           \
  } else {                                                                                     \
    GLOBAL pfloat *virial = TALLY_OF(i) + TALLY_VIRIAL + (reading == FIRST_VIRIALS ? 0 : 4);   \
    UNROLL for (int k = 0; k < 4; k++)                                                         \
      if (k < 2 || reading == FIRST_VIRIALS) virial[k] += (energy) * sum[k] / 2;               \
  }

KERNEL(gather, GATHER_PARAMETERS IN(pfloat4, readings) VAL(int, reading))
  GLOBAL const Four *fours = (GLOBAL const Four *)readings;
#if ON_HOST
  RETURN_IF_HALTED();
  LOAD_PERIOD(box);
  const int points[3] = INTS3(points), corner[3] = INTS3(corner);
  Span span;
  Four found[SPREAD_SPAN];
  for (int64 from = begin; from < end; from += SPREAD_SPAN) {
    load_span(&span, from, end, x, offset, charge, &box, points, order);
    read_span(found, fours, &span, points, corner, extent_x, extent_y, order);
    for (int n = 0; n < span.count; n++) {
      const int i = span.particle[n];
      TAKE_READINGS(i, found[n], ENERGY_OF(i));
    }
  }
#else
  FOR_EACH_CHARGE(i)
    union { Four whole; pfloat each[4]; } found;
    read_cloud(&found.whole, fours, &stencil, points, corner, extent_x, extent_y, order);
    TAKE_READINGS(i, found.each, energy);
  }
#endif
END_KERNEL

// Differentiates the weights, and takes away the force of a charge on itself.
KERNEL(gather_slopes, GATHER_PARAMETERS IN(pfloat2, potential) IN(coord, ripples))
  FOR_EACH_CHARGE(i)
    Cloud cloud;
    lay_cloud(&cloud, &stencil, points, corner, order);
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
