// Runs a grid on one host thread: block after block, with a fiber for each CUDA thread.

#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include <pixbench_emulator/threads.h>

#include "harness/backends/cuda/emulator/launch_counter.h"

namespace pixbench::emulator {

/// Each thread runs until it must wait, so a missing barrier causes a stale read in at least one of
/// these two orders. The order also decides which end of shared memory touches a guard page.
enum class Order { forwards, backwards };
void set_order(Order chosen);

/// Returns what went wrong, if the threads could not all finish. `counter` may be null.
std::optional<std::string> run_grid(dim3 grid, dim3 block, std::size_t shared_bytes,
                                    const std::function<void()>& kernel, LaunchCounter* counter);

[[nodiscard]] bool is_in_kernel();

/// Ends the worker, with a message that names what a kernel needs and the emulator lacks.
[[noreturn]] void lack(const char* feature);

}  // namespace pixbench::emulator
