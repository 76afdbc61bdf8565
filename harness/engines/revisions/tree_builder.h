#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/engines/revisions/worktree.h"
#include "harness/measure/progress.h"
#include "harness/model/gate.h"

namespace pixbench {

/// Runs a user's build command in the trees of one repository. The methods throw `InputError` if a
/// build fails, and `Interrupted`.
class TreeBuilder {
 public:
  /// `paths` say what the command makes, and none means `build`. They must lie in the repository.
  TreeBuilder(const Repository& repository, std::string command, std::vector<std::string> paths);

  /// Its paths lead from the top of a tree.
  [[nodiscard]] const BuildRecipe& recipe() const { return recipe_; }

  void build_working_tree(const std::filesystem::path& log, Progress& progress) const;

  /// Returns false if the worktree already held that build. `noun` names the commit in messages.
  bool build_commit(const Worktree& worktree, const std::string& commit, const std::string& noun,
                    bool incremental, const std::filesystem::path& log, Progress& progress) const;

  /// Returns where the command's results lie in a built tree. `gbench` asks for executables.
  [[nodiscard]] std::vector<std::string> results_in(const std::filesystem::path& top,
                                                    bool gbench) const;

 private:
  void build(const std::string& side, const std::string& noun, const std::filesystem::path& top,
             const std::filesystem::path& log, Progress& progress) const;

  const Repository& repository_;
  BuildRecipe recipe_;
};

/// Throws `InputError` if the results of two trees are the same files.
void require_distinct_builds(const std::vector<std::string>& older,
                             const std::vector<std::string>& newer, const BuildRecipe& recipe);

}  // namespace pixbench
