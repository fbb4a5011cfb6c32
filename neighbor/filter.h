// Takes the excluded pairs out of a list that has just been built, and marks a molecule's near pairs.
#include "special.h"

enum { EXCLUDE_GROUPS, EXCLUDE_WITHIN_MOLECULES, EXCLUDE_BETWEEN_MOLECULES };

// The layout of rows.h, whatever the number of lanes.
#if ON_HOST
#define ROW_OF(t) (entries + (int64)slice_start[t] * 16)
#define ENTRY(k) row[k]
#else
#define ROW_OF(t) (entries + (int64)slice_start[t / 32] * 128 + t % 32 * 4)
#define ENTRY(k) row[((k) >> 2) * 128 + ((k) & 3)]
#endif

// Has a bit for each of 32 entries that may be special. Most are of other molecules, and a tile's loads wait together.
INLINE unsigned find_suspects(GLOBAL const int *row, int first, int count, GLOBAL const int64 *id, int64 own_id,
                              int widest_gap) {
  unsigned suspects = 0;
  for (int k = 0; k < 32 && first + k < count; k += 4) {
    const index4 four = *(GLOBAL const index4 *)&ENTRY(first + k);
    const int js[4] = {four.x, four.y, four.z, four.w};
    UNROLL for (int n = 0; n < 4; n++)
      suspects |= (unsigned)((uint64)(id[js[n]] - own_id + widest_gap) <= (uint64)(2 * widest_gap)) << (k + n);
  }
  return suspects;
}

// A rule is its kind and two groups.
KERNEL(filter_rows, IN(int, slice_start) OUT(int, entries) OUT(int, counts) VAL(int, lanes)
                    IN(int, rules) VAL(int, rule_count) IN(int, groups) IN(int64, molecule)
                    SPECIAL_PARAMETERS STATUS_PARAMETERS)
  RETURN_IF_HALTED();
  FOR_EACH(t) {
    const int i = t / lanes;
    const int widest_gap = widest_special_gap(special + (int64)i * specials, specials);
    GLOBAL int *const row = ROW_OF(t);
    int count = counts[t], marked = 0;
    for (int first = 0; first < count; first += 32) {
      unsigned suspects = rule_count ? ~0u : find_suspects(row, first, count, id, id[i], widest_gap);
      while (suspects && first + lowest_bit(suspects) < count) {
        const int k = first + lowest_bit(suspects), j = ENTRY(k);
        FIND_BONDS(bonds, i, j);
        int excluded = 0;
        for (int r = 0; r < rule_count; r++) {
          const int kind = rules[3 * r], a = rules[3 * r + 1], b = rules[3 * r + 2];
          if ((groups[i] & a && groups[j] & b) || (groups[i] & b && groups[j] & a))
            excluded |= kind == EXCLUDE_GROUPS || (molecule[i] == molecule[j]) == (kind == EXCLUDE_WITHIN_MOLECULES);
        }
        if (excluded || drop >> bonds & 1) { // the last entry takes its place, and is looked at next
          count--;
          ENTRY(k) = ENTRY(count);
          ENTRY(count) = i;
          continue;
        }
        if (mark >> bonds & 1) {
          ENTRY(k) = ENTRY(marked);
          ENTRY(marked) = j | bonds << 29;
          marked++;
        }
        suspects &= suspects - 1;
      }
    }
    counts[t] = count;
  }
END_KERNEL
