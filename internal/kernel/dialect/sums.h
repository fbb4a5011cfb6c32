// Sums over the particles, in a fixed order, within the kernel that finds the terms:
//
//   KERNEL(total_mass, SUM_PARAMETERS IN(coord, mass))
//     FOR_EACH_SUMMED(i, sums, 1)
//       sums[0] += mass[i];
//     END_SUMMED
//   END_KERNEL
//
// kernel.Sums receives them. The kernel must not return early, since every thread meets barriers:
// one that changes particles starts its body with `if (HALTED) break;`.
#pragma once

#define SUM_PARAMETERS OUT(coord, partials) VAL(int, summed_rows) VAL(int, span) VAL(int, spans)

#define FOR_EACH_SUMMED(i, sums, COUNT)                                                         \
  SHARED coord shared_[(COUNT) * GROUP_SIZE];                                                   \
  FOR_EACH_GROUP(group_) {                                                                      \
    const int count_ = (COUNT);                                                                 \
    coord sums[COUNT], *const sums_ = sums;                                                     \
    UNROLL for (int k_ = 0; k_ < count_; k_++) sums[k_] = 0;                                    \
    for (int i = group_ * span + LOCAL_ID; i < summed_rows && i < (group_ + 1) * span; i += GROUP_SIZE) {

#define END_SUMMED                                                                              \
    }                                                                                           \
    UNROLL for (int k_ = 0; k_ < count_; k_++) shared_[k_ * GROUP_SIZE + LOCAL_ID] = sums_[k_]; \
    BARRIER();                                                                                  \
    for (int k_ = LOCAL_ID; GROUP_SIZE > 1 && k_ < 8 * count_; k_ += GROUP_SIZE)                \
      add_run(shared_ + k_ / 8 * GROUP_SIZE + k_ % 8, GROUP_SIZE / 8, 8);                       \
    BARRIER();                                                                                  \
    for (int k_ = LOCAL_ID; k_ < count_; k_ += GROUP_SIZE)                                      \
      partials[k_ * spans + group_] = add_run(shared_ + k_ * GROUP_SIZE, GROUP_SIZE > 1 ? 8 : 1, 1); \
  }

// Leaves the sum in the run's first place.
INLINE coord add_run(LOCAL coord *run, int count, int stride) {
  coord sum = 0;
  UNROLL for (int k = 0; k < count; k++) sum += run[k * stride];
  return run[0] = sum;
}
