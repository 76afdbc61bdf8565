#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/model/build.h"

namespace pixbench {

/// A git repository, or one of its worktrees. Failures are `InputError`s with git's own message.
class Repository {
 public:
  /// Finds the repository that holds `folder`. A git hook's variables would point every command at
  /// the user's own index and files, so this removes them from the process's environment.
  explicit Repository(const std::filesystem::path& folder);

  [[nodiscard]] const std::filesystem::path& top() const { return top_; }
  /// Returns the folder that all worktrees share, which is usually `.git`.
  [[nodiscard]] std::filesystem::path common_folder() const;

  /// Runs git at the top, without hooks, and returns its output without the last newline.
  std::string git(const std::vector<std::string>& arguments) const;
  /// Does the same, but returns nothing if git fails.
  [[nodiscard]] std::optional<std::string> try_git(const std::vector<std::string>& arguments) const;
  /// Returns the lines of the output.
  [[nodiscard]] std::vector<std::string> git_lines(const std::vector<std::string>& arguments) const;

  /// Returns the whole name of the commit.
  [[nodiscard]] std::string commit_of(const std::string& revision) const;
  [[nodiscard]] bool is_ancestor(const std::string& older, const std::string& newer) const;

  /// Returns the commits whose parents a shallow clone lacks.
  [[nodiscard]] std::vector<std::string> shallow_commits() const;

  [[nodiscard]] Source source_of(const std::string& commit) const;
  [[nodiscard]] Source working_source() const;

 private:
  std::filesystem::path top_;
};

}  // namespace pixbench
