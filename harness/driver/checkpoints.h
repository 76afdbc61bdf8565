#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "harness/driver/fleet.h"

namespace pixbench {

/// The finished parts of a run, in `OUT/unfinished`, from which `--resume` goes on. Each is a
/// results file for one group of cases, named by a hash of all that its results depend on.
class Checkpoints {
 public:
  /// Under `--resume`, throws `InputError` if what is there belongs to another run.
  Checkpoints(const RunCommand& command, const Fleet& fleet, const Machine& machine,
              const std::vector<CaseGroup>& groups);

  /// By the index of their group. Empty without `--resume`.
  [[nodiscard]] const std::map<std::size_t, Run>& earlier() const { return earlier_; }

  /// A failure is only a warning, since the results can still be written at the end.
  void save(std::size_t group, const Run& part);

  void discard() const;

 private:
  [[nodiscard]] std::vector<std::filesystem::path> files_on_disk() const;

  std::filesystem::path folder_;
  std::vector<std::filesystem::path> files_;
  std::map<std::size_t, Run> earlier_;
  bool holds_another_run_ = false;
  bool has_warned_ = false;
};

}  // namespace pixbench
