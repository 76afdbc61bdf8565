#pragma once

// What every command asks of a worker, whether it is another process or this one.

#include <optional>
#include <string>

#include "harness/cases/case.h"
#include "harness/check/workload.h"
#include "harness/protocol/messages.h"

namespace pixbench {

/// How a variant meets a case on this machine.
struct Entry {
  /// Not ok if it is known, without asking the worker, that the variant will not run.
  Outcome outcome;
  int threads = 1;
  /// Empty for a variant that has no choice.
  std::string isa;
  /// Only for a variant that runs on a device.
  std::optional<int> device;
  Arrangement arrangement = Arrangement::planar;
  /// As `Request::heap_offset`.
  std::optional<int> heap_offset;
  std::optional<int> ranks;
  /// True for a job whose ranks make and check their own rows. The driver then has no buffers.
  bool makes_own_rows = false;
};

Entry enter(const VariantInfo& variant, const Case& the_case, Purpose purpose);

/// Throws `InputError` if the suite refuses the case, and `std::runtime_error` if it crashes.
Plan plan_case(Endpoint& worker, const Case& the_case);

Outcome prepare_variant(Endpoint& worker, const Case& the_case, const std::string& variant,
                        const Entry& entry);

/// Prepares the kernels that only move the case's bytes.
Outcome prepare_floor(Endpoint& worker, const Case& the_case, const std::string& device,
                      const Entry& entry);

/// A skip if there is no room for them.
Outcome bind_buffers(Endpoint& worker, const Workload& workload, Arrangement arrangement);

/// Has the reference, or its oracle, fill the workload's expected outputs.
Outcome compute_expected(Endpoint& worker, const Case& the_case, const Workload& workload);

struct Checked {
  Outcome outcome;
  double max_error = 0;
  Reply reply;
};

/// Poisons the outputs, sends a `run` or `sample` request, and compares what it leaves.
Checked ask_and_verify(Endpoint& worker, const Request& request, const Workload& workload,
                       Arrangement arrangement);

}  // namespace pixbench
