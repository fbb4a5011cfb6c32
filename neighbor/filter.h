// Takes the excluded pairs out of a list that has just been built, and marks a molecule's near pairs.

enum { EXCLUDE_GROUPS, EXCLUDE_WITHIN_MOLECULES, EXCLUDE_BETWEEN_MOLECULES };

// The layout of rows.h, whatever the number of lanes.
#if ON_HOST
#define ENTRY(k) entries[(int64)slice_start[t] * 16 + (k)]
#else
#define ENTRY(k) entries[((int64)slice_start[t / 32] + (k) / 4) * 128 + t % 32 * 4 + (k) % 4]
#endif

// A path has a signed 10-bit number for each axis, in 128ths of the box's length.
INLINE int is_other_image(real apart, real length, int wraps, int path, int axis) {
  if (length == 0) return 0;
  if (wraps >> axis & 1) apart -= length * rint(apart / length);
  return fabs(apart - length * ((int)((unsigned)path << (22 - 10 * axis)) >> 22) / 128) > length / 2;
}

// A rule is its kind and two groups. `drop` and `mark` have bits 1 to 3 for pairs so many bonds apart.
// Only one image of a partner is special: the one at the end of its path, or without `paths` the nearest.
KERNEL(filter_rows, IN(int, slice_start) OUT(int, entries) OUT(int, counts) VAL(int, lanes)
                    IN(int, rules) VAL(int, rule_count) IN(int, groups) IN(int64, molecule)
                    IN(int64, id) IN(int, special) VAL(int, specials) VAL(int, drop) VAL(int, mark)
                    IN(int, paths) IN(coord, x) VAL3(length) VAL(int, wraps) FLAG(has_ghosts) STATUS_PARAMETERS)
  RETURN_IF_HALTED();
  FOR_EACH(t) {
    const int i = t / lanes;
    int count = counts[t], marked = 0, widest_gap = 0;
    for (int s = 0; s < specials; s++) {
      const int gap = special[(int64)i * specials + s] >> 2;
      widest_gap = gap > widest_gap ? gap : -gap > widest_gap ? -gap : widest_gap;
    }
    for (int k = 0; k < count; k++) {
      if (k % 4 == 0 && rule_count == 0) { // most entries are of other molecules, and four loads can wait together
        int near = 0;
        UNROLL for (int n = 0; n < 4; n++)
          near |= (uint64)(id[ENTRY(k + n)] - id[i] + widest_gap) <= (uint64)(2 * widest_gap);
        if (!near) {
          k += 3;
          continue;
        }
      }
      const int j = ENTRY(k);
      int bonds = 0, excluded = 0, path = 0;
      const int64 gap = specials ? id[j] - id[i] : 0;
      for (int s = 0; s < specials; s++) {
        const int entry = special[(int64)i * specials + s];
        if (entry && entry >> 2 == gap) bonds = entry & 3, path = paths ? paths[(int64)i * specials + s] : 0;
      }
      if (bonds && (has_ghosts || paths)) {
        const vec3 d = sub3(LOAD3(x, j), LOAD3(x, i));
        if (is_other_image(d.x, length_x, wraps, path, 0) || is_other_image(d.y, length_y, wraps, path, 1) ||
            is_other_image(d.z, length_z, wraps, path, 2)) bonds = 0;
      }
      for (int r = 0; r < rule_count; r++) {
        const int kind = rules[3 * r], a = rules[3 * r + 1], b = rules[3 * r + 2];
        if ((groups[i] & a && groups[j] & b) || (groups[i] & b && groups[j] & a))
          excluded |= kind == EXCLUDE_GROUPS || (molecule[i] == molecule[j]) == (kind == EXCLUDE_WITHIN_MOLECULES);
      }
      if (excluded || drop >> bonds & 1) { // the last entry takes its place, and is looked at next
        count--;
        ENTRY(k) = ENTRY(count);
        ENTRY(count) = i;
        k--;
      } else if (mark >> bonds & 1) {
        ENTRY(k) = ENTRY(marked);
        ENTRY(marked) = j | bonds << 29;
        marked++;
      }
    }
    counts[t] = count;
  }
END_KERNEL
