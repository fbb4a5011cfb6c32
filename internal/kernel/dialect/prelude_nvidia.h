// What prelude_cuda.h needs from NVIDIA's GPUs.
#define LAUNCH_BOUNDS __launch_bounds__(GROUP_SIZE, RESIDENT_GROUPS)
#define shuffle_xor(value, step) __shfl_xor_sync(0xffffffffu, value, step)
#define MEET_LANES(lanes) __syncwarp(~0u >> (32 - (lanes)) << (LOCAL_ID % 32 / (lanes) * (lanes)))
#define all_nearby(condition) __all_sync(__activemask(), condition)

// A kernel may start while the last one's writes are still on their way; see gpuaccel/cuda/launch.go. The clock is
// never negative, but the compilers cannot know that, so they move no load of a const pointer before the wait.
#if __CUDA_ARCH__ >= 900
#define AWAIT_LAST_KERNEL()                                                           \
  int64 cycles_;                                                                      \
  asm volatile("griddepcontrol.wait; mov.u64 %0, %%clock64;" : "=l"(cycles_)::"memory"); \
  if (cycles_ < 0) return
#else
#define AWAIT_LAST_KERNEL()
#endif

INLINE uint64 clock_ticks(void) {
  uint64 nanoseconds;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
  return nanoseconds;
}

// Without it, a pointer that was read from memory could be of any kind, and its loads are slower.
INLINE void *global_address(uint64 word) {
  __builtin_assume(__isGlobal((void *)word));
  return (void *)word;
}

// For data that is read once, so that it does not evict what is read again.
#define load_once(p) __ldcs(p)
// A plain assignment may be split into four stores, which doubles the time of a list build.
#define store_whole(p, value) __stwb(p, value)

INLINE float rough_inv(float x) {
  float y;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
  return y;
}
INLINE double rough_inv(double x) {
  double y;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
  return y;
}
INLINE double rough_inv_sqrt(double x) {
  double y;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
  return y;
}
