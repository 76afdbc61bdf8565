#include "harness/engines/revisions/worktree.h"

#include <fcntl.h>

#include <tuple>

#include <fmt/format.h>
#include <sys/file.h>

#include <pixbench/error.h>

#include "harness/base/files.h"

namespace pixbench {

Worktree::Worktree(const Repository& repository, const std::filesystem::path& folder)
    : repository_(repository),
      folder_(std::filesystem::weakly_canonical(std::filesystem::absolute(folder))) {
  const std::filesystem::path lock = folder_ / "lock";
  if (std::filesystem::exists(folder_) && !std::filesystem::is_empty(folder_) &&
      !std::filesystem::exists(lock))
    throw InputError(
        fmt::format("pixbench did not make {}, and might overwrite its files", folder_.string()));
  make_folder(folder_);
  lock_ =
      Descriptor(checked(open(lock.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666), lock.c_str()));
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0)
    throw InputError(fmt::format(
        "another gate is using {}, and two would disturb each other's times", folder_.string()));
  // A Python worker in the worktree must not import the user's working tree, as an editable
  // installation would have it do. See python/pixbench/_worker/revisions.py.
  setenv("PIXBENCH_WORKING_TREE", repository.top().c_str(), 1);
}

/// Without a sound `.git` of its own, git would take the folder for a part of the user's tree.
bool Worktree::is_intact() const {
  return repository_.try_git({"--git-dir", top() / ".git", "rev-parse", "--path-format=absolute",
                              "--git-common-dir"}) == repository_.common_folder().string();
}

bool Worktree::has_record(const std::string& name, const std::string& content) const {
  return std::filesystem::exists(folder_ / name) && read_file(folder_ / name) == content;
}

bool Worktree::has_build(const std::string& version, const std::string& settings) const {
  return has_record("built", version) && has_record("settings", settings) && is_intact();
}

void Worktree::prepare_build(const std::string& commit, const std::string& settings,
                             bool incremental) const {
  std::filesystem::remove(folder_ / "built");
  // A build system that misses a dependency would otherwise pass an older binary off as this one.
  const bool is_reused =
      incremental && has_record("settings", settings) && is_intact() &&
      repository_.try_git({"--git-dir", top() / ".git", "--work-tree", top(), "checkout", "--quiet",
                           "--force", "--detach", commit});
  if (!is_reused) {
    std::filesystem::remove_all(top());
    // The second --force replaces a worktree whose making was interrupted, which git has locked.
    repository_.git(
        {"worktree", "add", "--quiet", "--force", "--force", "--detach", top(), commit});
    write_file(folder_ / "settings", settings);
  }
  // Unlike --init, this setting does not activate the submodules in the user's own configuration.
  if (std::filesystem::exists(top() / ".gitmodules"))
    Repository(top()).git(
        {"-c", "submodule.active=.", "submodule", "update", "--quiet", "--recursive", "--force"});
}

void Worktree::remove() const {
  std::filesystem::remove_all(top());
  // Git then only has to forget it, and fails harmlessly if it never knew it.
  std::ignore = repository_.try_git({"worktree", "remove", "--force", "--force", top()});
  std::filesystem::remove_all(folder_);
}

void Worktree::record_build(const std::string& version) const {
  write_file(folder_ / "built", version);
}

}  // namespace pixbench
