#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "harness/engines/revisions/tree_builder.h"

namespace pixbench {

/// The builds of a bisection. Each commit has a worktree of its own, since two run at once and a
/// build may hold absolute paths. They last between bisections.
class CommitBuilds {
 public:
  /// The references must outlive this object. The logs go to `log_folder`.
  CommitBuilds(const Repository& repository, const TreeBuilder& builder,
               std::filesystem::path folder, std::filesystem::path log_folder);

  /// Returns the top of the commit's built tree. Throws `InputError` if it does not build.
  std::filesystem::path built_tree(const std::string& commit, Progress& progress);

  /// Returns how often the build command has run.
  [[nodiscard]] int commands_run() const { return commands_run_; }

  /// Removes the builds that were used longest ago, but none that this object has used.
  void remove_old_builds(Progress& progress) const;

 private:
  /// A build in a container may leave files that this user cannot remove, which is only a warning.
  static void remove(const Worktree& worktree, Progress& progress);

  const Repository& repository_;
  const TreeBuilder& builder_;
  std::filesystem::path folder_;
  std::filesystem::path log_folder_;
  /// This holds no build, only the lock for all of them.
  Worktree lock_;
  std::map<std::string, Worktree> built_;
  int commands_run_ = 0;
};

}  // namespace pixbench
