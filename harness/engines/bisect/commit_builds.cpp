#include "harness/engines/bisect/commit_builds.h"

#include <fmt/format.h>

#include <pixbench/error.h>

#include "harness/base/text.h"

namespace pixbench {
namespace {

constexpr std::size_t most_cached_builds = 24;

}  // namespace

CommitBuilds::CommitBuilds(const Repository& repository, const TreeBuilder& builder,
                           std::filesystem::path folder, std::filesystem::path log_folder)
    : repository_(repository),
      builder_(builder),
      folder_(std::move(folder)),
      log_folder_(std::move(log_folder)),
      lock_(repository, folder_) {}

std::filesystem::path CommitBuilds::built_tree(const std::string& commit, Progress& progress) {
  if (const auto known = built_.find(commit); known != built_.end()) return known->second.top();
  Worktree worktree(repository_, folder_ / commit);
  std::filesystem::last_write_time(folder_ / commit, std::filesystem::file_time_type::clock::now());
  try {
    if (builder_.build_commit(worktree, commit, "commit " + short_commit(commit), false,
                              log_folder_ / ("build-" + short_commit(commit) + ".log"), progress))
      ++commands_run_;
  } catch (const InputError&) {
    ++commands_run_;
    remove(worktree, progress);
    throw;
  }
  return built_.emplace(commit, std::move(worktree)).first->second.top();
}

void CommitBuilds::remove_old_builds(Progress& progress) const {
  std::multimap<std::filesystem::file_time_type, std::filesystem::path> others;
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    if (std::filesystem::exists(entry.path() / "lock") && !built_.contains(entry.path().filename()))
      others.emplace(entry.last_write_time(), entry.path());
  }
  for (; !others.empty() && others.size() + built_.size() > most_cached_builds;
       others.erase(others.begin()))
    remove(Worktree(repository_, others.begin()->second), progress);
}

void CommitBuilds::remove(const Worktree& worktree, Progress& progress) {
  try {
    worktree.remove();
  } catch (const std::runtime_error& error) {
    progress.warning(fmt::format("cannot remove {}: {}", worktree.top().string(), error.what()));
  }
}

}  // namespace pixbench
