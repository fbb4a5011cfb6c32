#include "group.h"
#include "nearby.h"
#include "wide.h"

// Types count from 1.
#define HAS_TYPE(packed, first, last) ((int)(packed).w + 1 >= (first) && (int)(packed).w < (last))

KERNEL(mark_members, GROUP_PARAMETERS OUT(coord, counted))
  FOR_EACH(i) counted[i] = IN_GROUP(i);
END_KERNEL

KERNEL(count_neighbors, NEARBY_PARAMETERS VAL(int, first_type) VAL(int, last_type)
                        OUT(coord, table) VAL(int, width) VAL(int, column))
  FOR_EACH(i) {
    int count = 0;
    FOR_EACH_NEARBY(i)
      count += HAS_TYPE(other, first_type, last_type) && COUNTED(j);
    END_NEARBY
    table[(int64)width * i + column] = count;
  }
END_KERNEL

// Each group of threads counts `span` particles in local memory, as far as that has room.
#define LOCAL_BINS 4096

KERNEL(count_pairs, NEARBY_PARAMETERS VAL(int, rows) VAL(int, span) IN(int, type_ranges) VAL(int, histograms)
                    VAL(int, bins) VAL(int, excluded) OUT(int, totals))
  SHARED int tallies[LOCAL_BINS];
  FOR_EACH_GROUP(g) {
    const int kept = histograms * bins < LOCAL_BINS ? histograms * bins : LOCAL_BINS;
    const pfloat per_distance = 1 / (cutoff / bins);
    for (int k = LOCAL_ID; k < kept; k += GROUP_SIZE) tallies[k] = 0;
    BARRIER();
    for (int i = g * span + LOCAL_ID; i < rows && i < (g + 1) * span; i += GROUP_SIZE) {
      if (!COUNTED(i)) continue;
      FOR_EACH_NEARBY(i)
        const int bin = (int)(sqrt(r2) * per_distance);
        for (int h = 0; h < histograms && bin < bins && COUNTED(j) && !(excluded >> (*entry_ >> INDEX_BITS) & 1); h++) {
          GLOBAL const int *types = type_ranges + 4 * h;
          const int at = h * bins + bin;
          if (!HAS_TYPE(own, types[0], types[1]) || !HAS_TYPE(other, types[2], types[3])) continue;
          if (at >= kept) add_wide(totals + 2 * at, 1);
          else if (ON_HOST) tallies[at]++;
          else atomic_add_int(tallies + at, 1);
        }
      END_NEARBY
    }
    BARRIER();
    for (int k = LOCAL_ID; k < kept; k += GROUP_SIZE)
      if (tallies[k]) add_wide(totals + 2 * k, tallies[k]);
  }
END_KERNEL
