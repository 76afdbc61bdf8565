#pragma once

#include <optional>

#include "harness/cases/case.h"
#include "harness/cases/selection.h"
#include "harness/check/workload.h"
#include "harness/model/execution.h"

namespace pixbench {

/// Which process makes a case's inputs and compares its outputs.
enum class BufferOwner { driver, worker };

/// How one variant runs on one case on this machine. Engines decide by these members, so that they
/// need not ask whether the execution is a job.
struct RunConfig {
  /// This holds a skip if it is known, without asking the worker, that the variant will not run.
  Outcome outcome;
  Execution execution;
  Arrangement arrangement = Arrangement::planar;
  CacheState cache = CacheState::warm;
  BufferOwner buffer_owner = BufferOwner::driver;
  /// This says how to run the floor for this variant. It is unset if the worker measures the floor
  /// itself.
  std::optional<Execution> floor;
  /// True if it must finish before another variant starts, as the machine may have no room for
  /// both.
  bool runs_alone = false;
  /// True if it takes seconds to start again after a crash.
  bool restarts_slowly = false;
  /// True if the worker accounts for its time, and can check each timed call.
  bool checks_calls = false;
  /// How samples are taken, unless a block asks for another method. Only `switched_inputs` makes
  /// the runner compute alternates.
  TimingMethod method = TimingMethod::repeated_input;
  /// True if the driver is to test the worker's clock with extra blocks of samples.
  bool audits_clock = false;
  /// True if the first call may compile code, so that only a second one shows the variant's pace.
  bool repeats_first_call = false;
  /// The offset within a page at which the variant's first allocation is to start.
  std::optional<int> heap_offset;
};

RunConfig configure_run(const VariantInfo& variant, const Case& the_case,
                        const Selection& selection, Purpose purpose);

}  // namespace pixbench
