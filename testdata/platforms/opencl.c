// An OpenCL library whose kernels do nothing. FAKE_GPUS has a letter for each platform's one device.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { AMD = 0x1002, INTEL = 0x8086, BUFFER_LIMIT = 1 << 20, UNRESTRICTED = 1 << 23 };
typedef struct { const char *name, *extensions; uint64_t vendor, units, unified, bus; } Device;
static const Device devices[128] = {
    ['i'] = {"Integrated", "cl_khr_fp64", INTEL, 96, 1, 0},
    ['s'] = {"Single", "", INTEL, 512, 0, 1},
    ['a'] = {"Arc", "cl_khr_fp64 cl_intel_unified_shared_memory", INTEL, 512, 0, 2},
    ['r'] = {"ROCm", "cl_khr_fp64", AMD, 40, 0, 3},
    ['m'] = {"Mesa", "cl_khr_fp64", AMD, 40, 0, 3},
    ['o'] = {"Other", "cl_khr_fp64", AMD, 20, 0, 4},
};
static int compiled_for_large_buffers;

int clGetPlatformIDs(unsigned room, const Device **ids, unsigned *count) {
  const char *letters = getenv("FAKE_GPUS");
  for (*count = 0; letters[*count]; ++*count) ids[*count] = &devices[(int)letters[*count]];
  return 0;
}
int clGetDeviceIDs(void *platform, uint64_t type, unsigned room, void **ids, unsigned *count) {
  return *ids = platform, *count = 1, 0;
}
int clGetDeviceInfo(const Device *d, unsigned parameter, size_t size, void *value) {
  const int is_rocm = d == &devices['r']; // which has only AMD's own way to give the PCI address
  uint64_t *number = value;
  switch (parameter) {
  case 0x1000: return *number = 4, 0;
  case 0x1001: return *number = d->vendor, 0;
  case 0x1002: return *number = d->units, 0;
  case 0x100C: return *number = 1500, 0;
  case 0x1010: return *number = BUFFER_LIMIT, 0;
  case 0x101F: return *number = 16ul << 30, 0;
  case 0x102B: case 0x106A: return strcpy(value, d->name), 0;
  case 0x1030: return strcpy(value, d->extensions), 0;
  case 0x1035: return *number = d->unified, 0;
  case 0x4037: return is_rocm ? (*number = 1, ((char *)value)[21] = d->bus, 0) : -30;
  case 0x410F: return is_rocm ? -30 : (((uint32_t *)value)[1] = d->bus, 0);
  }
  return -30;
}
int clBuildProgram(void *program, unsigned n, const Device **d, const char *options) {
  compiled_for_large_buffers = strstr(options, "-cl-intel-greater-than-4GB-buffer-required") != NULL;
  return compiled_for_large_buffers && *d != &devices['a'] ? -43 : 0;
}
int clGetProgramInfo(void *program, unsigned parameter, size_t size, size_t *value) {
  return parameter == 0x1165 ? *value = 1, 0 : 0;
}

void *clCreateBuffer(void *context, uint64_t flags, size_t bytes, void *host, int *code) {
  *code = bytes > BUFFER_LIMIT && !(flags & UNRESTRICTED && compiled_for_large_buffers) ? -61 : 0;
  return *code ? NULL : calloc(bytes, 1);
}
void *clEnqueueMapBuffer(void *queue, void *buffer) { return buffer; }

// Go has zeroed each result code already.
#define SUCCEEDS(name) long cl##name(void) { return 0; }
SUCCEEDS(CreateContext) SUCCEEDS(CreateCommandQueue) SUCCEEDS(CreateProgramWithSource) SUCCEEDS(CreateKernel)
SUCCEEDS(CreateProgramWithBinary) SUCCEEDS(GetProgramBuildInfo) SUCCEEDS(SetKernelArg) SUCCEEDS(EnqueueNDRangeKernel)
SUCCEEDS(EnqueueUnmapMemObject) SUCCEEDS(EnqueueWriteBuffer) SUCCEEDS(EnqueueReadBuffer) SUCCEEDS(EnqueueCopyBuffer)
SUCCEEDS(EnqueueMarkerWithWaitList) SUCCEEDS(WaitForEvents) SUCCEEDS(GetEventProfilingInfo) SUCCEEDS(Flush)
SUCCEEDS(Finish) SUCCEEDS(ReleaseEvent) SUCCEEDS(ReleaseKernel) SUCCEEDS(ReleaseProgram) SUCCEEDS(ReleaseMemObject)
SUCCEEDS(ReleaseCommandQueue) SUCCEEDS(ReleaseContext)
