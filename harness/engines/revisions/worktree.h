#pragma once

#include <filesystem>
#include <string>

#include "harness/base/descriptor.h"
#include "harness/measure/repository.h"

namespace pixbench {

/// A worktree that pixbench owns, in which it builds other commits than the user's. It lasts
/// between runs, with its last build.
class Worktree {
 public:
  /// Keeps the worktree and its records in `folder`, and locks that. Throws `InputError` if another
  /// process holds the lock, or if the folder has someone else's files.
  Worktree(const Repository& repository, const std::filesystem::path& folder);

  [[nodiscard]] std::filesystem::path top() const { return folder_ / "tree"; }

  /// `version` stands for what an incremental build can follow, such as the commit, and `settings`
  /// for all else that decides the build.
  [[nodiscard]] bool has_build(const std::string& version, const std::string& settings) const;

  /// Checks the commit out, and removes what was built before. If `incremental`, it keeps a build
  /// that had the same settings.
  void prepare_build(const std::string& commit, const std::string& settings,
                     bool incremental) const;
  void record_build(const std::string& version) const;

  /// Removes the worktree and its records. The object is of no further use.
  void remove() const;

 private:
  [[nodiscard]] bool is_intact() const;
  [[nodiscard]] bool has_record(const std::string& name, const std::string& content) const;

  const Repository& repository_;
  std::filesystem::path folder_;
  Descriptor lock_;
};

}  // namespace pixbench
