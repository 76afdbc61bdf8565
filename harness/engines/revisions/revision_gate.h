#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "harness/engines/gate/gate_plan.h"
#include "harness/engines/revisions/worktree.h"

namespace pixbench {

struct RevisionOptions {
  std::string base_revision;
  /// This shell command builds a tree from its top.
  std::string build_command;
  /// Any folder of the working tree.
  std::string repository = ".";
  /// The folder for the base's worktree. The default lies in the repository's `.git`.
  std::optional<std::string> base_folder;
  /// Whether a new base is built on top of the last one's files.
  bool incremental = false;
  /// The folder for the logs of both builds.
  std::filesystem::path log_folder;
};

/// Builds a working tree and another revision of its repository, to gate one against the other. No
/// other gate can use that revision's build while this object lives.
class RevisionGate {
 public:
  /// Throws `InputError`.
  explicit RevisionGate(RevisionOptions options);

  /// Builds both sides, and plans the gate. The workers of `options` are paths from the top of each
  /// tree, and the default is `build`. This completes `options` with both sides' real paths and the
  /// commits' acceptances. Throws `InputError` and `Interrupted`.
  std::unique_ptr<GatePlan> plan(GateOptions& options, Progress& progress) const;

 private:
  [[nodiscard]] std::string rerun_start(const std::vector<std::string>& paths) const;

  RevisionOptions options_;
  Repository repository_;
  std::string base_;
  Worktree worktree_;
};

}  // namespace pixbench
