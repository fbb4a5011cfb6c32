// A kernel for CONVOY simulations at once, whose groups take turns in the grid. A table has a row for each: where
// to note the time, or null, and then the arguments. See package convoy.

template <int... k> struct Indices {};
template <int n, int... k> struct CountTo : CountTo<n - 1, n - 1, k...> {};
template <int... k> struct CountTo<0, k...> : Indices<k...> {};

template <class Function> struct Signature;
template <class... Parameters> struct Signature<void(Parameters...)> : CountTo<sizeof...(Parameters)> {};

template <class T> INLINE T argument(const uint64 *word, T *) { return *(const T *)word; }
template <class T> INLINE T *argument(const uint64 *word, T **) { return (T *)global_address(*word); }

template <auto body, class... Parameters, int... k>
INLINE void run_row(const uint64 *rows, Signature<void(Parameters...)>, Indices<k...>) {
  const uint64 *const row = rows + blockIdx.x % CONVOY * (1 + sizeof...(k));
  if (GLOBAL_ID == 0 && row[0]) *(uint64 *)row[0] = clock_ticks();
  if (GLOBAL_ID - LOCAL_ID < (int)row[2] - (int)row[1]) body(argument(row + 1 + k, (Parameters *)0)...);
}

#define KERNEL(name, parameters)                                                                     \
  INLINE void JOIN(name, body)(const int begin, const int end parameters);                           \
  extern "C" __global__ void LAUNCH_BOUNDS name(int, int, const uint64 *restrict table, int first) { \
    AWAIT_LAST_KERNEL();                                                                             \
    const Signature<decltype(JOIN(name, body))> signature = {};                                      \
    run_row<JOIN(name, body)>(table + first, signature, signature);                                  \
  }                                                                                                  \
  INLINE void JOIN(name, body)(const int begin, const int end parameters) {
