// What a C file that includes kernels hands to the host back end.
#pragma once
#include <stdint.h>

#define PORTABLE 0
#define AVX2 1
#define AVX512 2

typedef union {
  void *buffer;
  int as_int;
  float as_float;
  double as_double;
} HostArgument;

typedef struct {
  const char *name, *parameters;
  void (*run)(const HostArgument *, int begin, int end);
} HostKernel;

typedef struct {
  int precisions; // a bit for each precision that the unit serves
  int simd;
  const HostKernel *first, *last;
} HostUnit;
