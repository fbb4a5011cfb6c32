// What prelude_cuda.h needs from AMD's GPUs.

// HIP counts the waves that must fit on a SIMD unit. On gfx90a, as many as RESIDENT_GROUPS would give
// a thread the registers that it gets from NVIDIA. This gives it twice that, against spills.
#define LAUNCH_BOUNDS __launch_bounds__(GROUP_SIZE, (RESIDENT_GROUPS + 1) / 2)
// A run of lanes is at most 32 threads, so it lies within one wave of 32 or of 64.
#define shuffle_xor(value, step) __shfl_xor(value, step)
#define MEET_LANES(lanes) __syncthreads() // which does not wait for threads that have ended
#define all_nearby(condition) __all(condition)

#define AWAIT_LAST_KERNEL()
#define clock_ticks() wall_clock64()
#define global_address(word) (word)

#define load_once(p) (*(p))
#define store_whole(p, value) (*(p) = (value))

INLINE float rough_inv(float x) { return __builtin_amdgcn_rcpf(x); }
INLINE double rough_inv(double x) { return __builtin_amdgcn_rcp(x); }
INLINE double rough_inv_sqrt(double x) { return __builtin_amdgcn_rsq(x); }
