// For CUDA and for HIP, which has the same language.
#define ON_HOST 0
#define restrict __restrict__
#define GLOBAL
#define LOCAL
#define SHARED __shared__
#define INLINE __device__ __forceinline__
#define OUTLINED __device__ __noinline__
#define ROLLED _Pragma("unroll 1")
#define UNROLL _Pragma("unroll")
#ifndef CONVOY
#define CONVOY 1
#endif
#define GLOBAL_ID ((int)(blockIdx.x / CONVOY * GROUP_SIZE + threadIdx.x))
#define LOCAL_ID ((int)threadIdx.x)
#define BARRIER() __syncthreads()

#define IN(type, name) , const type *__restrict__ name
#define OUT(type, name) , type *__restrict__ name
#define VAL(type, name) , const type name
#define OPTIONS_PARAMETER , const int unused_options
// Left alone, the compiler saves registers by waiting for each load before it starts the next.
#define USUAL_RESIDENT_GROUPS 8
#ifndef RESIDENT_GROUPS
#define RESIDENT_GROUPS USUAL_RESIDENT_GROUPS
#endif

typedef long long int64;
typedef unsigned long long uint64;
typedef scalar real;
typedef bool mask;
typedef int4 index4;
struct __align__(2 * sizeof(pfloat)) pfloat2 { pfloat x, y; };
struct __align__(16) pfloat4 { pfloat x, y, z, w; };

#define atomic_add_int(p, v) atomicAdd(p, v)
#define atomic_max_int(p, v) atomicMax(p, v)
#define atomic_swap_int(p, v) atomicExch(p, v)
#define atomic_or_int(p, v) atomicOr(p, v)
#define atomic_add_int64(p, v) atomicAdd((uint64 *)(p), (uint64)(v))
#define local_add_int(p, v) atomicAdd(p, v)
#define local_max_int(p, v) atomicMax(p, v)
#define nearest_int64(x) llrint(x)
#define lowest_bit(bits) (__ffs(bits) - 1)

#if defined(__HIPCC_RTC__)
#include "prelude_amd.h"
#else
#include "prelude_nvidia.h"
#endif

#if CONVOY > 1
#include "convoy.h"
#else
#define KERNEL(name, parameters)                                                             \
  extern "C" __global__ void LAUNCH_BOUNDS name(const int begin, const int end parameters) { \
    AWAIT_LAST_KERNEL();
#endif

#if !defined(PAIR_ARITHMETIC)
INLINE real inv(real x) { return 1 / x; }
INLINE real inv_sqrt(real x) { return REAL_IS_DOUBLE ? rsqrt(x) : 1 / sqrt(x); }
#elif REAL_IS_DOUBLE
// The hardware's 20-bit estimates with one cubic step: no slow path for denormals.
INLINE real inv(real x) {
  const real y = rough_inv(x), e = fma(-x, y, 1.0);
  return fma(y, fma(e, e, e), y);
}
INLINE real inv_sqrt(real x) {
  const real y = rough_inv_sqrt(x), e = fma(-x * y, y, 1.0);
  return fma(y * e, fma(0.375, e, 0.5), y);
}
INLINE real power(real x, real y) { return exp(y * log(x)); }
INLINE real exponential(real x) { return exp(x); }
#else
INLINE real inv(real x) { return rough_inv(x); }
INLINE real inv_sqrt(real x) { return rsqrtf(x); }
INLINE real power(real x, real y) { return exp2f(y * log2f(x)); }
INLINE real exponential(real x) { return __expf(x); }
#endif

// Sums the wanted values over each run of `lanes` threads. The first of the run gets the results.
// `shared` has room for count × GROUP_SIZE.
INLINE void sum_lanes(real *values, const int count, const int wanted, const int lanes, LOCAL real *shared) {
  UNROLL for (int k = 0; k < count; k++) {
    if (!(wanted >> k & 1)) continue;
    UNROLL for (int step = lanes / 2; step > 0; step /= 2) values[k] += shuffle_xor(values[k], step);
  }
}
