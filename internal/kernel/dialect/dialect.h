// The kernel dialect: the C that CUDA, HIP, OpenCL and the host compiler all accept.
//
//   KERNEL(scale, OUT(coord, x) VAL(coord, factor))
//     FOR_EACH(i) x[i] *= factor;
//   END_KERNEL
//
// A program's `real` is `coord`, or `pfloat` if it defines PAIR_ARITHMETIC. With that or with COORD_VECTORS, the
// host's `real` is a vector of them, IN_VECTORS is true, and `scalar` is one lane.
#pragma once

#define MIXED 0
#define DOUBLE 1
#define SINGLE 2

#define JOIN_(a, b) a##_##b
#define JOIN(a, b) JOIN_(a, b)

#if defined(__OPENCL_VERSION__) && PRECISION != SINGLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Positions, velocities and sums.
#if PRECISION == SINGLE
typedef float coord;
#else
typedef double coord;
#endif

// Pair arithmetic and forces.
#if PRECISION == DOUBLE
typedef double pfloat;
#else
typedef float pfloat;
#endif

#ifdef PAIR_ARITHMETIC
typedef pfloat scalar;
#define REAL_IS_DOUBLE (PRECISION == DOUBLE)
#else
typedef coord scalar;
#define REAL_IS_DOUBLE (PRECISION != SINGLE)
#endif

// R keeps a constant from promoting float arithmetic to double.
#if REAL_IS_DOUBLE
#define R(x) x
#else
#define R(x) x##f
#endif

#if defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__)
#include "prelude_cuda.h"
#elif defined(__OPENCL_VERSION__)
#include "prelude_opencl.h"
#else
#include "prelude_host.h"
#endif

// Which products a compiler fuses with sums depends on where a kernel's arguments come from, and a convoy must give the
// bits of a lone run. So with CUDA and HIP, only pair arithmetic leaves that choice open.
#if defined(__CUDACC_RTC__)
#define PLUS_PRODUCT(c, a, b) fma(a, b, c)
#else
#define PLUS_PRODUCT(c, a, b) ((c) + (a) * (b))
#endif
#if defined(__HIPCC_RTC__) && !defined(PAIR_ARITHMETIC)
#pragma clang fp contract(on)
#endif

#ifndef FLAG
#define FLAG(name) VAL(int, name)
#endif
#define VAL3(name) VAL(coord, name##_x) VAL(coord, name##_y) VAL(coord, name##_z)
#define GET3(name) make3(name##_x, name##_y, name##_z)

#if !ON_HOST
#define FOR_EACH(i) for (int i = begin + GLOBAL_ID, once_ = 1; once_ && i < end; once_ = 0)
#define FOR_EACH_GROUP(g) for (int g = GLOBAL_ID / GROUP_SIZE, once_ = 1; once_; once_ = 0)
#define END_KERNEL }
#endif

#ifndef IN_VECTORS
#define IN_VECTORS 0
#define splat(x) ((real)(x))
#define choose(condition, a, b) ((condition) ? (real)(a) : (real)(b))
#define any_lane(condition) (condition)
#endif

#include "vec3.h"
#include "status.h"
