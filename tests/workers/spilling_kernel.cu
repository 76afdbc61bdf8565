// This kernel spills, because it has more live values than the test's register limit allows.

#include <cuda_runtime.h>

__global__ void reverse(volatile float* values) {
  float held[64];
#pragma unroll
  for (int i = 0; i < 64; ++i) held[i] = values[i];
#pragma unroll
  for (int i = 0; i < 64; ++i) values[i] = held[63 - i];
}
