#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "harness/engines/run/run_options.h"
#include "harness/measure/resolved_selection.h"

namespace pixbench {

/// Keeps the finished parts of a run in `OUT/unfinished`, so that `--resume` can continue it. Each
/// part is a results file for one group of cases, named by a hash of everything that its results
/// depend on.
class Checkpoints {
 public:
  /// Under `--resume`, throws `InputError` if the parts on disk belong to another run.
  Checkpoints(const ResolvedSelection& selected, const RunOptions& options, const Machine& machine,
              const std::vector<CaseGroup>& groups, Progress& progress);

  /// Returns the parts that an earlier run saved, by group index. There are none without
  /// `--resume`.
  [[nodiscard]] const std::map<std::size_t, Run>& earlier() const { return earlier_; }

  /// A failure to save is only a warning, since the results can still be written at the end.
  void save(std::size_t group, const Run& part);

 private:
  std::filesystem::path out_;
  Progress& progress_;
  std::vector<std::filesystem::path> files_;
  std::map<std::size_t, Run> earlier_;
  bool holds_another_run_ = false;
  bool has_warned_ = false;
};

void discard_checkpoints(const std::filesystem::path& out);

}  // namespace pixbench
