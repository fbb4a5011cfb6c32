// Copies a box of words from one array to another.

#define STRIDED_PARAMETERS(name) VAL(int, name##_start) VAL(int, name##_row) VAL(int, name##_plane)

KERNEL(copy_box, IN(int64, from) STRIDED_PARAMETERS(source) OUT(int64, to) STRIDED_PARAMETERS(target) VAL(int, width)
                 VAL(int, height) FLAG(adds))
  FOR_EACH(k) {
    const int x = k % width, y = k / width % height, z = k / width / height;
    GLOBAL int64 *word = to + target_start + z * target_plane + y * target_row + x;
    *word = from[source_start + z * source_plane + y * source_row + x] + (adds ? *word : 0);
  }
END_KERNEL
