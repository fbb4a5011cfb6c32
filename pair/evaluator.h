// What a pair style's header provides, with STYLE standing for its name:
//
//   STYLE_Coefficients   a struct of reals for one pair of types, among them cutoff2
//   STYLE_evaluate       a Pair and its coefficients in, an Interaction out
//
// An ORIENTED style also has STYLE_Self, which STYLE_prepare makes of the particle's own orientation,
// STYLE_evaluate adds to, and STYLE_torque turns into the torque. The header ends by defining STYLE,
// and ORIENTED or CHARGED if it is, and including force_loop.h.
//
// If it defines ORIENTATIONS as `records`, it gets the particles' records of a feed in place of their orientations.
//
// With a SIFTED_OPTION, STYLE_sift may first take the pairs that need that option out of a row: see gayberne_sift.h.
//
// With ONE_LOOP the host compiles one loop for all options, in a third of the time. Without it, RARE_OPTIONS are kept
// out of the faster loops. formula.h is the one COMPILED evaluator, which takes its pairs in batches.
//
// `real` may be a vector, so an evaluator branches only on options and any_lane. Lanes that are not
// `inside` may hold anything, and must give zero.
#pragma once
#define PAIR_ARITHMETIC
#include "dialect.h"
#include "packed.h"
#include "rows.h"
#include "tally.h"
#include "lookups.h"

// Options. The bits from STYLE_OPTIONS up belong to the style.
#define TALLY 1
#define MANY_TYPES 2
#define ADD_TO_FORCES 4
#define MARKED_LIST 8
#define CHARGES_BY_TYPE 16 // `charge` has one for each type
#define SCALED 32          // by `factor`
#define SPARSE 64          // few of the list's pairs are within this style's cutoff
#define STYLE_OPTIONS 8

// What few styles read: records of their own, or those of the particles; and values that change on the device.
// None may be a `coord`, since the host runs the kernels of single precision for mixed too.
#define EXTRA_PARAMETERS IN(pfloat4, records) IN(pfloat, varying) IN(pfloat, factor)

// Everything that the loop over one row reads.
typedef struct {
  GLOBAL const Packed *position;
  GLOBAL const pfloat4 *orientation, *table, *records;
  GLOBAL const pfloat *charge, *weights; // the weights by a list's mark: four, four for charges, and then `shared`
  GLOBAL const pfloat *varying;
  Frame frame;
  int types;
} PairInputs;

typedef struct {
  vec3 r; // x_j - x_i
  real r2;
  mask distinct, inside;       // a row is padded with the particle itself, which is neither
  real weight, coulomb_weight; // of special_bonds
  real charges;                // q_i q_j, for a CHARGED style
  real own_charge, other_charge;
  ints type;
  const pfloat *shared;        // what the style has for all pairs of types
  const PairInputs *in;
  int i;
  const int *j;
} Pair;

typedef struct {
  vec3 force; // on i
  real energy, coulomb;
} Interaction;

typedef struct { real value, slope; } Radial; // the slope is the derivative over r

enum { FORCE = 0, TORQUE = 3, ENERGY = 6 };
enum { VIRIAL = ENERGY + TALLY_VIRIAL, COULOMB = ENERGY + TALLY_COULOMB, SUM_COUNT = ENERGY + TALLY_WIDTH };

INLINE void add_interaction(real sums[SUM_COUNT], vec3 r, Interaction out, int charged, int options) {
  sums[FORCE] += out.force.x, sums[FORCE + 1] += out.force.y, sums[FORCE + 2] += out.force.z;
  if (!(options & TALLY)) return;
  sums[ENERGY] += out.energy;
  if (charged) sums[COULOMB] += out.coulomb;
  sums[VIRIAL] -= r.x * out.force.x, sums[VIRIAL + 1] -= r.y * out.force.y, sums[VIRIAL + 2] -= r.z * out.force.z;
  sums[VIRIAL + 3] -= r.x * out.force.y, sums[VIRIAL + 4] -= r.x * out.force.z, sums[VIRIAL + 5] -= r.y * out.force.z;
}

#if ON_HOST
#define TOTAL(x) sum_vector(x)
#define UNROLL_ON_GPU _Pragma("GCC unroll 1")
#else
#define TOTAL(x) (x)
#define UNROLL_ON_GPU UNROLL
#endif

INLINE void put(GLOBAL pfloat *to, scalar value, GLOBAL const pfloat *factor, int options) {
  if (options & SCALED) value *= *factor;
  *to = options & ADD_TO_FORCES ? *to + value : value;
}

#include "half_entries.h"
