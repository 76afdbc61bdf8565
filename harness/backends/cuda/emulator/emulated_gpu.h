// What the harness can set on the emulated GPU, beyond CUDA's own functions.

#pragma once

#include <cuda_runtime.h>

#include "harness/model/traffic.h"

namespace pixbench::emulator {

/// Null allows any stream again, except the default stream.
void allow_launches_only_on(cudaStream_t stream);

/// Few multiprocessors make grid-stride loops iterate even on small images, which suits a check.
/// Counts need as many as a real GPU has.
void set_multiprocessors(int count);

/// Adds the counts of all later launches, copies and fills to `traffic`. Null stops that.
void count_into(Traffic* traffic);

}  // namespace pixbench::emulator
