// The 1-4 pair of a CHARMM dihedral. Its ends share its energy and virial, which count as those of any pair.
#include "link.h"

// `shifted` is 1 or 0.
typedef struct { real weight, shifted; } end_pair_Coefficients;

// `pairs` has these for each pair of atom types: U = repulsion / r^12 - attraction / r^6 - shift + coulomb q q / r.
enum EndPair { PAIR_REPULSION, PAIR_ATTRACTION, PAIR_SHIFT, PAIR_COULOMB, PAIR_WIDTH };

ENTRY_KERNEL(end_pair, 4)
  if (role == 1 || role == 2) continue;
  GLOBAL const coord *pair = pairs + PAIR_WIDTH * ((int)at[0].w * types + (int)at[3].w);
  const vec3 d = add3(add3(b[0], b[1]), b[2]);
  const real inv_r = inv_sqrt(dot3(d, d)), inv_r2 = inv_r * inv_r, inv_r6 = inv_r2 * inv_r2 * inv_r2;
  const real repulsion = pair[PAIR_REPULSION] * inv_r6 * inv_r6, attraction = pair[PAIR_ATTRACTION] * inv_r6;
  const real coulomb = charge ? c->weight * pair[PAIR_COULOMB] * (charge[MEMBER(0)] * charge[MEMBER(3)]) * inv_r : 0;
  const vec3 on_last = scale3((c->weight * (12 * repulsion - 6 * attraction) + coulomb) * inv_r2, d);
  total = add_scaled3(total, role ? 1 : -1, on_last);
  if (tallies) {
    const real energy = c->weight * (repulsion - attraction - c->shifted * pair[PAIR_SHIFT]);
    add_tally(tallies, i, energy / 2, scale3(R(0.5), d), on_last);
    tallies[(int64)TALLY_WIDTH * i + TALLY_COULOMB] += coulomb / 2;
  }
END_ENTRIES
