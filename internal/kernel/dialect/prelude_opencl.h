#define ON_HOST 0
#define GLOBAL __global
#define LOCAL __local
#define SHARED __local
#define INLINE static inline __attribute__((always_inline))
#define OUTLINED static
#define ROLLED _Pragma("unroll 1")
#define UNROLL _Pragma("unroll")
#define GLOBAL_ID ((int)get_global_id(0))
#define LOCAL_ID ((int)get_local_id(0))
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)

#define IN(type, name) , __global const type *restrict name
#define OUT(type, name) , __global type *restrict name
#define VAL(type, name) , const type name
#define OPTIONS_PARAMETER , const int unused_options
#define KERNEL(name, parameters)                                        \
  __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void \
  name(const int begin, const int end parameters) {

typedef long int64;
typedef ulong uint64;
typedef scalar real;
typedef int mask;
typedef int4 index4;
#if PRECISION == DOUBLE
typedef double2 pfloat2;
typedef double4 pfloat4;
#else
typedef float2 pfloat2;
typedef float4 pfloat4;
#endif

#define atomic_add_int(p, v) atomic_add(p, v)
#define atomic_max_int(p, v) atomic_max(p, v)
#define atomic_swap_int(p, v) atomic_xchg(p, v)
#define atomic_or_int(p, v) atomic_or(p, v)
#define local_add_int(p, v) atomic_add(p, v)
#define local_max_int(p, v) atomic_max(p, v)
// Not every device has atomics of 64 bits. The sum is whole once the kernel has ended.
INLINE void atomic_add_int64(__global long *p, long v) {
  const uint low = (uint)v, before = atomic_add((__global uint *)p, low);
  const int high = (int)(v >> 32) + (before + low < low);
  if (high) atomic_add((__global int *)p + 1, high);
}
#define nearest_int64(x) ((long)rint(x))
#define all_nearby(condition) (condition)
#define lowest_bit(bits) (31 - (int)clz((bits) & -(bits)))
#define load_once(p) (*(p))
#define store_whole(p, value) (*(p) = (value))

#if defined(PAIR_ARITHMETIC) && !REAL_IS_DOUBLE && defined(ACCURATE_NATIVE_MATH)
INLINE real inv(real x) { return native_recip(x); }
INLINE real inv_sqrt(real x) { return native_rsqrt(x); }
#else
INLINE real inv(real x) { return 1 / x; }
INLINE real inv_sqrt(real x) { return rsqrt(x); }
#endif
INLINE real power(real x, real y) { return exp2(y * log2(x)); }

INLINE real exponential(real x) { return exp(x); }

// As in prelude_cuda.h.
INLINE void sum_lanes(real *values, const int count, const int wanted, const int lanes, LOCAL real *shared) {
  if (lanes == 1) return;
  UNROLL for (int k = 0; k < count; k++)
    if (wanted >> k & 1) shared[k * GROUP_SIZE + LOCAL_ID] = values[k];
  BARRIER();
  UNROLL for (int k = 0; k < count; k++) {
    if (!(wanted >> k & 1)) continue;
    UNROLL for (int lane = 1; lane < lanes; lane++) values[k] += shared[k * GROUP_SIZE + (LOCAL_ID ^ lane)];
  }
}
