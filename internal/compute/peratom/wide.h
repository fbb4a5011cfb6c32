// Sums of integers do not depend on their order, so atomics may find them.
#pragma once

// Adds to a 64-bit sum through its two halves, since not every device has wider atomics.
INLINE void add_wide(GLOBAL int *halves, int64 term) {
  const unsigned low = (unsigned)term, before = (unsigned)atomic_add_int(halves, (int)low);
  const int high = (int)(term >> 32) + (before + low < before);
  if (high) atomic_add_int(halves + 1, high);
}
