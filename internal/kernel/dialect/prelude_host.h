// The including file defines UNIT, PRECISION and, for vector code, SIMD.
#include "host_unit.h"

#if defined(PAIR_ARITHMETIC) || defined(COORD_VECTORS)
#define IN_VECTORS 1
#endif
#ifndef SIMD
#define SIMD PORTABLE
#endif
#if !defined(__x86_64__)
#define VECTORS PORTABLE
#else
#define VECTORS SIMD
#if SIMD == PORTABLE && defined(IN_VECTORS)
#pragma GCC optimize("O1") // only processors without AVX2 run these, and they are the slowest to compile
#define FEW_LOOPS
#elif SIMD == PORTABLE && PRECISION == SINGLE
#pragma GCC optimize("O1") // few run single precision on a CPU, where it has the pair kernels of mixed
#elif SIMD == AVX2
#pragma GCC target("avx2,fma,popcnt")
#elif SIMD == AVX512
#pragma GCC target("avx512f,avx512dq,avx512vl,avx2,fma,popcnt")
#endif
#endif

#include <math.h>
#include <stddef.h>
#include <string.h>

#define ON_HOST 1
#define GLOBAL
#define LOCAL
#define SHARED
#define INLINE static inline __attribute__((always_inline))
#define OUTLINED static __attribute__((noinline, unused)) // one copy of a long function, which compiles sooner
// A function of a scalar unit that has a second copy for AVX2. Neither fuses products, so both give the same bits.
#if defined(__x86_64__) && defined(__GLIBC__) && PRECISION != SINGLE
#define WIDE static __attribute__((target_clones("avx2", "default")))
#else
#define WIDE OUTLINED
#endif
#define ROLLED
#define UNROLL _Pragma("GCC unroll 16")
#define GROUP_SIZE 1
#define LOCAL_ID 0
#define BARRIER()
#define FOR_EACH(i) for (int i = begin; i < end; i++)
#define FOR_EACH_GROUP(g) FOR_EACH(g)
// A launch over parts has `part_span` indices for each; see kernel.PartSpan.
#define FOR_EACH_PART(part) for (int part = (begin + part_span - 1) / part_span; part * part_span < end; part++)

#define IN(type, name) const type *const restrict name = (argument++)->buffer;
#define OUT(type, name) type *const restrict name = (argument++)->buffer;
#define VAL(type, name)                                                           \
  const type name = _Generic((type)0, int : argument->as_int, float : argument->as_float, \
                             double : argument->as_double);                       \
  argument++;
#define OPTIONS_PARAMETER VAL(int, OPTIONS)

// The linker gathers a unit's kernels in a section of its own, so no list has to be kept by hand.
#define QUOTE_(x) #x
#define QUOTE(x) QUOTE_(x)
#define KERNEL(name, parameters)                                                  \
  static void name(const HostArgument *argument, int begin, int end);             \
  __attribute__((used, aligned(8), section(QUOTE(JOIN(kernels, UNIT))))) static   \
  const HostKernel JOIN(entry, name) = {QUOTE(name), QUOTE(parameters), name};    \
  static void name(const HostArgument *argument, const int begin, const int end) { parameters
#define END_KERNEL }

#if defined(PAIR_ARITHMETIC) && PRECISION != DOUBLE
#define SERVED_PRECISIONS (1 << MIXED | 1 << SINGLE)
#else
#define SERVED_PRECISIONS (1 << PRECISION)
#endif
extern const HostKernel JOIN(__start_kernels, UNIT)[], JOIN(__stop_kernels, UNIT)[];
const HostUnit UNIT = {SERVED_PRECISIONS, SIMD, JOIN(__start_kernels, UNIT), JOIN(__stop_kernels, UNIT)};

typedef int64_t int64;
typedef uint64_t uint64;
typedef struct { int x, y, z, w; } index4;
typedef struct { pfloat x, y; } pfloat2;
typedef struct { pfloat x, y, z, w; } pfloat4;

#define atomic_add_int(p, v) __atomic_fetch_add(p, v, __ATOMIC_RELAXED)
#define atomic_swap_int(p, v) __atomic_exchange_n(p, v, __ATOMIC_RELAXED)
#define atomic_or_int(p, v) __atomic_fetch_or(p, v, __ATOMIC_RELAXED)
INLINE void atomic_max_int(int *p, int v) {
  int seen = __atomic_load_n(p, __ATOMIC_RELAXED);
  while (seen < v && !__atomic_compare_exchange_n(p, &seen, v, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {}
}
#define atomic_add_int64 atomic_add_int
// A group is one thread, so its own memory needs no atomics.
#define local_add_int(p, v) (*(p) += (v))
#define local_max_int(p, v) (*(p) = *(p) > (v) ? *(p) : (v))
#define lowest_bit(bits) __builtin_ctz(bits)
// llrint would be a call, since it may set errno.
#if defined(__x86_64__)
#define nearest_int64(x) __builtin_ia32_cvtsd2si64((double __attribute__((vector_size(16)))){x})
#else
#define nearest_int64(x) ((int64)rint(x))
#endif

#ifdef IN_VECTORS
#include "simd.h"
#else
typedef scalar real;
typedef int mask;
INLINE real inv(real x) { return 1 / x; }
INLINE real inv_sqrt(real x) { return 1 / (real)sqrt(x); }
#endif
