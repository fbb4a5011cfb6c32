// HIP's kernel language on the CPU, with waves of WAVE threads. Each thread of a group is a coroutine. A wave goes
// from shuffle to shuffle until it meets a barrier, and only then does the next start, so a kernel that counts on
// any other order goes wrong. A shuffle from a thread that takes no part gives NaN.
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#define __HIPCC_RTC__ 1
#define __global__
#define __device__ static
#define __forceinline__ inline
#define __noinline__
#define __shared__ static
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(threads, waves) KERNEL_NAMED

struct __align__(16) int4 { int x, y, z, w; };
static struct { unsigned x; } blockIdx, threadIdx;

// <cmath> would double the time to compile.
#define UNARY(name)                                                  \
  static inline float name(float x) { return __builtin_##name##f(x); } \
  static inline double name(double x) { return __builtin_##name(x); }
#define BINARY(name)                                                            \
  static inline float name(float x, float y) { return __builtin_##name##f(x, y); } \
  static inline double name(double x, double y) { return __builtin_##name(x, y); }
UNARY(sqrt) UNARY(cbrt) UNARY(exp) UNARY(log) UNARY(sin) UNARY(cos) UNARY(acos) UNARY(asin) UNARY(sinh) UNARY(tanh)
UNARY(tan) UNARY(atan) UNARY(log2) UNARY(log10) UNARY(log1p) UNARY(erf) UNARY(erfc)
UNARY(fabs) UNARY(floor) UNARY(ceil) UNARY(rint) UNARY(round)
BINARY(fmin) BINARY(fmax) BINARY(pow) BINARY(atan2) BINARY(copysign) BINARY(fmod)
#define wall_clock64 __builtin_ia32_rdtsc
#define __all(condition) (condition)
#define fma __builtin_fma
#define llrint __builtin_llrint
#define ldexp __builtin_ldexp
#define ilogb __builtin_ilogb
#define isfinite __builtin_isfinite
#define exp2f __builtin_exp2f
#define log2f __builtin_log2f
#define __expf __builtin_expf
#define rsqrt(x) (1 / sqrt(x))
#define rsqrtf rsqrt
#define __ffs __builtin_ffs
template <class T> static T min(T a, T b) { return a < b ? a : b; }
template <class T> static T max(T a, T b) { return a > b ? a : b; }

// The estimates in double are no better than a float.
#define __builtin_amdgcn_rcpf(x) (1 / (x))
#define __builtin_amdgcn_rcp(x) ((float)(1 / (x)))
#define __builtin_amdgcn_rsq(x) ((float)(1 / sqrt(x)))

#define ATOMIC(name, result) \
  template <class T, class V> static T atomic##name(T *p, V v) { const T old = *p; return *p = result, old; }
ATOMIC(Add, old + v) ATOMIC(Max, max<T>(old, v)) ATOMIC(Exch, v) ATOMIC(Or, old | v)

namespace waves {
enum State { RUNNING, AT_SHUFFLE, AT_BARRIER, ENDED };
static struct Thread {
  jmp_buf place;
  State state;
  double offered, received;
  int source;
  char stack[64 << 10];
} thread[128];
static jmp_buf scheduler;
static void (*body)(const long *);
static const long *words;

static void wait(State state) {
  thread[threadIdx.x].state = state;
  if (!_setjmp(thread[threadIdx.x].place)) _longjmp(scheduler, 1);
}
static void serve() {
  for (;;) wait(ENDED), body(words);
}
static void start(unsigned t) {
  ucontext_t context;
  getcontext(&context);
  context.uc_stack.ss_sp = thread[t].stack, context.uc_stack.ss_size = sizeof thread[t].stack;
  makecontext(&context, serve, 0);
  threadIdx.x = t;
  if (!_setjmp(scheduler)) setcontext(&context);
}
static void resume(unsigned t) {
  threadIdx.x = t;
  if (!_setjmp(scheduler)) _longjmp(thread[t].place, 1);
}

// Runs a wave until all its threads are at a barrier or have ended.
static void advance(unsigned first) {
  Thread *const lane = thread + first;
  for (bool shuffling = true; shuffling;) {
    for (int k = 0; k < WAVE; k++)
      if (lane[k].state == RUNNING || lane[k].state == AT_SHUFFLE) resume(first + k);
    shuffling = false;
    for (int k = 0; k < WAVE; k++) {
      if (lane[k].state != AT_SHUFFLE) continue;
      const Thread &source = lane[lane[k].source];
      lane[k].received = source.state == AT_SHUFFLE ? source.offered : __builtin_nan("");
      shuffling = true;
    }
  }
}

static void run(unsigned groups, unsigned threads) {
  for (static unsigned started; started < threads; started++) start(started);
  for (blockIdx.x = 0; blockIdx.x < groups; blockIdx.x++) {
    for (unsigned t = 0; t < threads; t++) thread[t].state = RUNNING;
    for (bool waiting = true; waiting;) {
      for (int first = threads - WAVE; first >= 0; first -= WAVE) advance(first);
      waiting = false;
      for (unsigned t = 0; t < threads; t++)
        if (thread[t].state == AT_BARRIER) thread[t].state = RUNNING, waiting = true;
    }
  }
}

template <int... k> struct Indices {
  template <class... Parameters> static void call(void (*kernel)(Parameters...), const long *words) {
    kernel(*(const Parameters *)(words + k)...);
  }
};
} // namespace waves

static void __syncthreads() { waves::wait(waves::AT_BARRIER); }

// As in HIP, a thread keeps its own value if the other lies beyond its wave.
template <class T> static T __shfl_xor(T value, int mask) {
  waves::Thread &self = waves::thread[threadIdx.x];
  const int lane = threadIdx.x % WAVE;
  self.offered = value, self.source = (lane ^ mask) < WAVE ? lane ^ mask : lane;
  waves::wait(waves::AT_SHUFFLE);
  return self.received;
}

// hip.c adds one of these for each kernel.
struct Entry {
  int arguments;
  void (*run)(const long *words, unsigned groups, unsigned threads);
};
template <auto kernel, class... Parameters> constexpr Entry entry_of(void (*)(Parameters...)) {
  return {sizeof...(Parameters), [](const long *words, unsigned groups, unsigned threads) {
    waves::words = words;
    waves::body = [](const long *words) {
      waves::Indices<__integer_pack((int)sizeof...(Parameters))...>::call(kernel, words);
    };
    waves::run(groups, threads);
  }};
}
