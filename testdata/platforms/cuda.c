// A CUDA 12.4 driver whose kernels do nothing, and which puts off every copy for as long as it may.
// FAKE_GPUS lists the visible GPUs as "UUID:PCI bus:architecture:state", where the state is 0, or the
// compute mode that keeps this process out. Each rank's list ends with a '|'; the last serves the rest.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PROHIBITED = 2, EXCLUSIVE = 3 };
static struct { int uuid, bus, architecture, state; } gpu[8];
static int gpus, current;

int cuInit(void) {
  const char *list = getenv("FAKE_GPUS"), *rank = getenv("OMPI_COMM_WORLD_RANK");
  for (int k = rank ? atoi(rank) : 0; k > 0 && strchr(list, '|'); k--) list = strchr(list, '|') + 1;
  int length;
  for (gpus = 0; sscanf(list, "%d:%d:%d:%d%n", &gpu[gpus].uuid, &gpu[gpus].bus, &gpu[gpus].architecture,
                        &gpu[gpus].state, &length) == 4; list += length)
    gpus++;
  return gpus ? 0 : 803;
}
int cuGetErrorString(int code, const char **text) { return *text = "the driver's own words", 0; }
int cuDriverGetVersion(int *version) { return *version = atoi(getenv("FAKE_DRIVER") ?: "12040"), 0; }
int cuDeviceGetCount(int *count) { return *count = gpus, 0; }
int cuDeviceGetName(char *name, int size, int d) { return snprintf(name, size, "GPU%d", gpu[d].uuid), 0; }
int cuDeviceGetUuid_v2(char *uuid, int d) { return memset(uuid, gpu[d].uuid, 16), 0; }
int cuDeviceTotalMem_v2(size_t *bytes, int d) { return *bytes = 1ul << 30, 0; }
int cuDeviceGetAttribute(int *value, int attribute, int d) {
  const int values[200] = {[13] = 1000000, [16] = 100, [20] = gpu[d].state, [33] = gpu[d].bus,
                           [75] = gpu[d].architecture / 10, [76] = gpu[d].architecture % 10};
  return *value = values[attribute], 0;
}
int cuDevicePrimaryCtxRetain(void **context, int d) {
  current = d;
  return gpu[d].state == PROHIBITED ? 999 : gpu[d].state == EXCLUSIVE ? 46 : gpu[d].state;
}

// The fake NVRTC's output is its target.
int cuModuleLoadData(void **module, const char *image) {
  int architecture = 0;
  if (sscanf(image, "PTX -arch=compute_%d", &architecture)) return architecture <= gpu[current].architecture ? 0 : 218;
  return sscanf(image, "CUBIN -arch=sm_%d", &architecture), architecture == gpu[current].architecture ? 0 : 209;
}

static struct { void *to, *from; size_t bytes; } queued[1 << 16];
static int copies;
static int queue(void *to, void *from, size_t bytes) {
  queued[copies].to = to, queued[copies].from = from, queued[copies++].bytes = bytes;
  return 0;
}
int cuMemcpyHtoDAsync_v2(void *to, void *from, size_t bytes) { return queue(to, from, bytes); }
int cuMemcpyDtoHAsync_v2(void *to, void *from, size_t bytes) { return queue(to, from, bytes); }
int cuMemcpyDtoDAsync_v2(void *to, void *from, size_t bytes) { return queue(to, from, bytes); }
int cuStreamSynchronize(void) {
  for (int k = 0; k < copies; k++) memcpy(queued[k].to, queued[k].from, queued[k].bytes);
  return copies = 0;
}
int cuEventSynchronize(void) { return cuStreamSynchronize(); }
int cuEventElapsedTime(float *milliseconds) { return *milliseconds = 1, 0; }

int cuMemAlloc_v2(void **memory, size_t bytes) { return *memory = calloc(bytes, 1), 0; }
int cuMemHostAlloc(void **memory, size_t bytes) { return *memory = calloc(bytes, 1), 0; }
int cuMemFree_v2(void *memory) { return free(memory), 0; }
int cuMemFreeHost(void *memory) { return free(memory), 0; }
int cuIpcGetMemHandle(void) { return puts("tried to share memory"), fflush(stdout), 801; }

#define SUCCEEDS(name) int cu##name(void) { return 0; }
SUCCEEDS(CtxSetCurrent) SUCCEEDS(StreamCreate) SUCCEEDS(StreamDestroy_v2) SUCCEEDS(MemsetD8Async)
SUCCEEDS(ModuleGetFunction) SUCCEEDS(ModuleUnload) SUCCEEDS(LaunchKernel) SUCCEEDS(LaunchKernelEx)
SUCCEEDS(DevicePrimaryCtxSetFlags_v2) SUCCEEDS(EventCreate) SUCCEEDS(EventRecord) SUCCEEDS(EventDestroy_v2)
SUCCEEDS(StreamBeginCapture_v2) SUCCEEDS(StreamEndCapture) SUCCEEDS(GraphInstantiateWithFlags)
SUCCEEDS(GraphLaunch) SUCCEEDS(GraphDestroy) SUCCEEDS(GraphExecDestroy)
