// The part of OpenCL 1.2 that the back end uses, loaded at run time so that a build needs no SDK.
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

typedef uintptr_t handle;
typedef unsigned int word;

// F(result, name, parameters, arguments)
#define OPENCL_FUNCTIONS(F) \
  F(int, GetPlatformIDs, (word a, handle *b, word *c), (a, b, c)) \
  F(int, GetDeviceIDs, (handle a, uint64_t b, word c, handle *d, word *e), (a, b, c, d, e)) \
  F(int, GetDeviceInfo, (handle a, word b, size_t c, void *d, size_t *e), (a, b, c, d, e)) \
  F(handle, CreateContext, (void *a, word b, handle *c, void *d, void *e, int *f), (a, b, c, d, e, f)) \
  F(handle, CreateCommandQueue, (handle a, handle b, uint64_t c, int *d), (a, b, c, d)) \
  F(handle, CreateBuffer, (handle a, uint64_t b, size_t c, void *d, int *e), (a, b, c, d, e)) \
  F(void *, EnqueueMapBuffer, (handle a, handle b, word c, uint64_t d, size_t e, size_t f, \
    word g, void *h, void *i, int *j), (a, b, c, d, e, f, g, h, i, j)) \
  F(int, EnqueueUnmapMemObject, (handle a, handle b, void *c, word d, void *e, void *f), (a, b, c, d, e, f)) \
  F(int, EnqueueWriteBuffer, (handle a, handle b, word c, size_t d, size_t e, void *f, word g, void *h, void *i), \
    (a, b, c, d, e, f, g, h, i)) \
  F(int, EnqueueReadBuffer, (handle a, handle b, word c, size_t d, size_t e, void *f, word g, void *h, void *i), \
    (a, b, c, d, e, f, g, h, i)) \
  F(int, EnqueueCopyBuffer, (handle a, handle b, handle c, size_t d, size_t e, size_t f, word g, void *h, void *i), \
    (a, b, c, d, e, f, g, h, i)) \
  F(handle, CreateProgramWithSource, (handle a, word b, char **c, size_t *d, int *e), (a, b, c, d, e)) \
  F(handle, CreateProgramWithBinary, (handle a, word b, handle *c, size_t *d, void **e, int *f, int *g), \
    (a, b, c, d, e, f, g)) \
  F(int, BuildProgram, (handle a, word b, handle *c, char *d, void *e, void *f), (a, b, c, d, e, f)) \
  F(int, GetProgramBuildInfo, (handle a, handle b, word c, size_t d, void *e, size_t *f), (a, b, c, d, e, f)) \
  F(int, GetProgramInfo, (handle a, word b, size_t c, void *d, size_t *e), (a, b, c, d, e)) \
  F(handle, CreateKernel, (handle a, char *b, int *c), (a, b, c)) \
  F(int, SetKernelArg, (handle a, word b, size_t c, const void *d), (a, b, c, d)) \
  F(int, EnqueueNDRangeKernel, (handle a, handle b, word c, size_t *d, size_t *e, size_t *f, \
    word g, void *h, void *i), (a, b, c, d, e, f, g, h, i)) \
  F(int, EnqueueMarkerWithWaitList, (handle a, word b, void *c, handle *d), (a, b, c, d)) \
  F(int, WaitForEvents, (word a, handle *b), (a, b)) \
  F(int, GetEventProfilingInfo, (handle a, word b, size_t c, void *d, size_t *e), (a, b, c, d, e)) \
  F(int, Flush, (handle a), (a)) \
  F(int, Finish, (handle a), (a)) \
  F(int, ReleaseEvent, (handle a), (a)) \
  F(int, ReleaseKernel, (handle a), (a)) \
  F(int, ReleaseProgram, (handle a), (a)) \
  F(int, ReleaseMemObject, (handle a), (a)) \
  F(int, ReleaseCommandQueue, (handle a), (a)) \
  F(int, ReleaseContext, (handle a), (a))

#define MEMBER(result, name, parameters, arguments) result(*name) parameters;
typedef struct { OPENCL_FUNCTIONS(MEMBER) } Library;

// Go cannot call a C function pointer, so each function gets a wrapper.
#define WITH_LIBRARY(...) (const Library *library, __VA_ARGS__)
#define WRAPPER(result, name, parameters, arguments) \
  static inline result cl##name WITH_LIBRARY parameters { return library->name arguments; }
OPENCL_FUNCTIONS(WRAPPER)

#define LOOK_UP(result, name, parameters, arguments) \
  if (!(library->name = dlsym(loaded, "cl" #name))) return 0;
static inline int load_library(Library *library) {
  void *loaded = dlopen("libOpenCL.so.1", RTLD_NOW);
  if (!loaded) return 0;
  OPENCL_FUNCTIONS(LOOK_UP)
  return 1;
}

// Sets the arguments that differ from the kernel's last ones, and queues it.
static inline int launch(const Library *library, handle queue, handle kernel, size_t threads, size_t group,
                         int count, const uint64_t *values, const size_t *sizes, uint64_t *last, int all) {
  for (int k = 0; k < count; k++) {
    if (!all && values[k] == last[k]) continue;
    const int code = library->SetKernelArg(kernel, k, sizes[k], &values[k]);
    if (code) return code;
    last[k] = values[k];
  }
  return library->EnqueueNDRangeKernel(queue, kernel, 1, NULL, &threads, &group, 0, NULL, NULL);
}
