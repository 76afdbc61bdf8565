// The sampling loop. Every device and every command takes its samples here.

#pragma once

#include <span>

#include "harness/protocol/messages.h"
#include "harness/worker/call_checker.h"
#include "harness/worker/device.h"

namespace pixbench {

/// Calls the kernel once, with no warm-up. The reply has its time.
Reply run_once(Device& device, const Kernel& kernel);

/// Takes one block of samples. Afterwards the host's outputs hold what the last call wrote, and the
/// inputs are the case's own. A request with `switching` needs a `checker`, and its block ends at
/// the first call that fails a check.
Reply take_samples(Device& device, const Kernel& kernel, const SampleRequest& request,
                   CallChecker* checker = nullptr);

/// Takes a block of samples of each kernel, and returns the block with the shortest sample.
Reply sample_fastest(Device& device, std::span<const Kernel> kernels, const SampleRequest& request);

}  // namespace pixbench
