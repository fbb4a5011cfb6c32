// gorgonia.org/cu calls these functions as CUDA 12 declared them. The Makefile puts this folder
// ahead of the toolkit's, so that the package also builds with CUDA 13. Every driver keeps these
// symbols, while one for CUDA 12 may lack those that CUDA 13's header would call.
#ifndef CUDA_SHIM_H
#define CUDA_SHIM_H
#include_next <cuda.h>

#if CUDA_VERSION >= 13000
#undef cuCtxCreate
#undef cuMemAdvise
#undef cuMemPrefetchAsync
#undef cuGraphAddDependencies
#undef cuGraphGetEdges
#undef cuEventElapsedTime

#define cuCtxCreate cuCtxCreate_v2
CUresult cuCtxCreate(CUcontext *context, unsigned flags, CUdevice device);
CUresult cuMemAdvise(CUdeviceptr memory, size_t bytes, CUmem_advise advice, CUdevice device);
CUresult cuMemPrefetchAsync(CUdeviceptr memory, size_t bytes, CUdevice device, CUstream stream);
CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to, size_t count);
CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count);
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end);
#endif
#endif
