#include "harness/engines/revisions/tree_builder.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/engines/build/build_log.h"
#include "harness/platform/tool.h"

namespace pixbench {
namespace {

constexpr const char* usual_built_path = "build";

}  // namespace

TreeBuilder::TreeBuilder(const Repository& repository, std::string command,
                         std::vector<std::string> paths)
    : repository_(repository), recipe_{std::move(command), std::move(paths)} {
  if (recipe_.paths.empty()) recipe_.paths.emplace_back(usual_built_path);
  for (std::string& path : recipe_.paths) {
    const std::filesystem::path inside =
        (repository_.top() / path).lexically_normal().lexically_relative(repository_.top());
    if (inside.empty() || *inside.begin() == "..")
      throw InputError(fmt::format(
          "--candidate {} is outside the repository, where both builds would write to one place",
          path));
    path = inside;
  }
}

void TreeBuilder::build(const std::string& side, const std::string& noun,
                        const std::filesystem::path& top, const std::filesystem::path& log,
                        Progress& progress) const {
  progress.status(
      fmt::format("Building {} in {}, with the log in {}", noun, top.string(), log.string()));
  write_file(log, "");
  const int status = run_logged({"env", "PIXBENCH_GATE_SIDE=" + side, "PWD=" + top.string(),
                                 "/bin/sh", "-c", recipe_.command},
                                top, log);
  if (status != 0)
    throw build_failure(
        fmt::format("{} does not build: the command ended with status {}", noun, status), log);
  for (const std::string& path : recipe_.paths) {
    if (!std::filesystem::exists(top / path))
      throw build_failure(fmt::format("the build of {} left nothing at {}. Say where it puts its "
                                      "result with --candidate PATH.",
                                      noun, path),
                          log);
  }
}

void TreeBuilder::build_working_tree(const std::filesystem::path& log, Progress& progress) const {
  build("candidate", "the working tree", repository_.top(), log, progress);
}

bool TreeBuilder::build_commit(const Worktree& worktree, const std::string& commit,
                               const std::string& noun, bool incremental,
                               const std::filesystem::path& log, Progress& progress) const {
  const std::string settings =
      fmt::format("{}\n{}\n{}", worktree.top().string(), recipe_.command, toolchain_variables());
  // The commit may link pixbench, so another pixbench runs the command again.
  const std::string version = commit + " " + hash_file("/proc/self/exe");
  const auto is_there = [&](const std::string& path) {
    return std::filesystem::exists(worktree.top() / path);
  };
  if (worktree.has_build(version, settings) &&
      std::all_of(recipe_.paths.begin(), recipe_.paths.end(), is_there)) {
    progress.status(
        fmt::format("Using the cached build of {} in {}", noun, worktree.top().string()));
    return false;
  }
  worktree.prepare_build(commit, settings, incremental);
  build("base", noun, worktree.top(), log, progress);
  worktree.record_build(version);
  return true;
}

std::vector<std::string> TreeBuilder::results_in(const std::filesystem::path& top,
                                                 bool gbench) const {
  std::vector<std::string> results;
  for (const std::string& path : recipe_.paths) {
    if (gbench && std::filesystem::is_directory(top / path))
      throw InputError(fmt::format(
          "{0} is a folder. With --gbench, name the executable, as in --candidate {0}/bench",
          path));
    results.push_back(top / path);
  }
  return results;
}

void require_distinct_builds(const std::vector<std::string>& older,
                             const std::vector<std::string>& newer, const BuildRecipe& recipe) {
  for (std::size_t i = 0; i < recipe.paths.size(); ++i) {
    if (std::filesystem::equivalent(older[i], newer[i]))
      throw InputError(fmt::format(
          "{} leads to the same place in both trees, so the gate would compare a build with itself",
          recipe.paths[i]));
  }
}

}  // namespace pixbench
