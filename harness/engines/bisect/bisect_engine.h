#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "harness/engines/gate/gate_options.h"
#include "harness/measure/progress.h"
#include "harness/model/bisection.h"
#include "harness/platform/interrupt.h"

namespace pixbench {

struct BisectOptions {
  std::string good;
  std::string bad;
  /// This shell command builds a tree from its top.
  std::string build_command;
  /// Any folder of the repository.
  std::string repository = ".";
  /// Where the commits' worktrees are kept. The default lies in the repository's `.git`.
  std::optional<std::string> cache_folder;
  /// Whether a merge that is found is searched further, along the branch that it merged.
  bool into_merges = false;
  bool faster = false;
  /// The folder for the builds' logs.
  std::filesystem::path out = "pixbench-bisect";
  /// The workers of its scope are paths from the top of each tree.
  GateOptions gate;
};

struct FinishedBisection {
  Bisection bisection;
  std::optional<Interrupted> interruption;
};

/// Goes on from `earlier` if that is unfinished and had the same settings. It calls `save` after
/// each step. Throws `InputError`.
FinishedBisection bisect(const BisectOptions& options, const std::optional<Bisection>& earlier,
                         const std::function<void(const Bisection&)>& save, Progress& progress);

}  // namespace pixbench
