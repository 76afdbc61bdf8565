// CUDA's keywords, for the host compiler.

#pragma once

// As under nvcc, a kernel is one function, into which all that it calls is inlined.
#if defined(__clang__)
#define __global__ __attribute__((flatten, noinline))
#else
#define __global__ __attribute__((flatten, noipa))
#endif
#define __device__
#define __host__
#define __grid_constant__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

// One block runs at a time, on one host thread, so just its threads share such a variable. Its
// address tells it from a `__device__` variable.
#define __shared__ __attribute__((aligned(16))) thread_local

// The section tells constant memory from global memory. The compiler would refuse to put `const`
// and other variables in one section, so each gets a name of its own, of which the assembler takes
// the end for a comment.
#if defined(__x86_64__)
#define PIXBENCH_CONSTANT_SECTION(number) "pixbench_constant,\"aw\",@progbits # " #number
#else
#define PIXBENCH_CONSTANT_SECTION(number) "pixbench_constant,\"aw\",%progbits // " #number
#endif
#define PIXBENCH_IN_CONSTANT_SECTION(number) \
  __attribute__((section(PIXBENCH_CONSTANT_SECTION(number))))
#if defined(__clang__)
#define __constant__
#else
#define __constant__ PIXBENCH_IN_CONSTANT_SECTION(__COUNTER__)
#endif
