#include "harness/engines/revisions/revision_gate.h"

#include <algorithm>
#include <cerrno>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/base/text.h"
#include "harness/engines/build/build_log.h"
#include "harness/engines/revisions/acceptances.h"
#include "harness/measure/metadata.h"
#include "harness/platform/tool.h"

namespace pixbench {
namespace {

constexpr const char* usual_built_path = "build";
constexpr std::size_t base_digits = 12;

/// The workers may know the repository's web address, but git knows the rest better.
void record_source(Source& recorded, Source known) {
  known.url = recorded.url;
  recorded = std::move(known);
}

}  // namespace

RevisionGate::RevisionGate(RevisionOptions options)
    : options_(std::move(options)),
      repository_(options_.repository),
      base_(repository_.commit_of(options_.base_revision)),
      worktree_(repository_,
                options_.base_folder.value_or(repository_.common_folder() / "pixbench")) {}

std::vector<std::string> RevisionGate::built_paths(const GateOptions& options) const {
  std::vector<std::string> paths = options.scope.workers;
  if (paths.empty()) paths.emplace_back(usual_built_path);
  for (std::string& path : paths) {
    const std::filesystem::path inside =
        (repository_.top() / path).lexically_normal().lexically_relative(repository_.top());
    if (inside.empty() || *inside.begin() == "..")
      throw InputError(fmt::format(
          "--candidate {} is outside the repository, where both builds would write to one place",
          path));
    path = inside;
  }
  return paths;
}

std::string RevisionGate::rerun_start(const std::vector<std::string>& paths) const {
  std::vector<std::string> words{program_invocation_name,      "gate",    "--base-rev",
                                 base_.substr(0, base_digits), "--build", options_.build_command};
  for (const std::string& path : paths) words.insert(words.end(), {"--candidate", path});
  if (options_.repository != RevisionOptions().repository)
    words.insert(words.end(), {"--repository", options_.repository});
  return shell_command(words);
}

void RevisionGate::build(const std::string& side, const std::string& noun,
                         const std::filesystem::path& top, const std::vector<std::string>& paths,
                         Progress& progress) const {
  const std::filesystem::path log = options_.log_folder / fmt::format("build-{}.log", side);
  progress.status(
      fmt::format("Building {} in {}, with the log in {}", noun, top.string(), log.string()));
  write_file(log, "");
  const int status = run_logged({"env", "PIXBENCH_GATE_SIDE=" + side, "PWD=" + top.string(),
                                 "/bin/sh", "-c", options_.build_command},
                                top, log);
  if (status != 0)
    throw build_failure(
        fmt::format("{} does not build: the command ended with status {}", noun, status), log);
  for (const std::string& path : paths) {
    if (!std::filesystem::exists(top / path))
      throw build_failure(fmt::format("the build of {} left nothing at {}. Say where it puts its "
                                      "result with --candidate PATH.",
                                      noun, path),
                          log);
  }
}

void RevisionGate::build_base(const std::vector<std::string>& paths, Progress& progress) const {
  const std::string noun = fmt::format("the base ({})", base_.substr(0, base_digits));
  const std::string settings = fmt::format("{}\n{}\n{}", worktree_.top().string(),
                                           options_.build_command, toolchain_variables());
  // The base may link pixbench, so another pixbench runs the command again.
  const std::string version = base_ + " " + hash_file("/proc/self/exe");
  const auto is_there = [&](const std::string& path) {
    return std::filesystem::exists(worktree_.top() / path);
  };
  if (worktree_.has_build(version, settings) && std::all_of(paths.begin(), paths.end(), is_there))
    return progress.status(
        fmt::format("Using the cached build of {} in {}", noun, worktree_.top().string()));
  worktree_.prepare_build(base_, settings, options_.incremental);
  build("base", noun, worktree_.top(), paths, progress);
  worktree_.record_build(version);
}

std::unique_ptr<GatePlan> RevisionGate::plan(GateOptions& options, Progress& progress) const {
  const std::vector<std::string> paths = built_paths(options);
  const Source working = repository_.working_source();
  // The candidate writes its own commit messages, so a strict gate takes no acceptance from them.
  const Acceptances acceptances =
      options.strict ? Acceptances() : read_acceptances(repository_, base_);
  for (const auto& [commit, filter, reason] : acceptances.valid) {
    progress.note(printable(fmt::format("{} accepts a slowdown of {}: {}", commit, filter,
                                        reason.empty() ? "no reason given" : reason)));
    // The filter may match nothing on this machine, and the message can no longer be changed.
    options.accepted_if_present.push_back(filter);
  }

  build("candidate", "the working tree", repository_.top(), paths, progress);
  build_base(paths, progress);
  options.scope.workers.clear();
  for (const std::string& path : paths) {
    const std::string& older = options.base.emplace_back(worktree_.top() / path);
    const std::string& newer = options.scope.workers.emplace_back(repository_.top() / path);
    if (std::filesystem::equivalent(older, newer))
      throw InputError(fmt::format(
          "{} leads to the same place in both trees, so the gate would compare a build with itself",
          path));
    if (options.gbench && std::filesystem::is_directory(newer))
      throw InputError(fmt::format(
          "{0} is a folder. With --gbench, name the executable, as in --candidate {0}/bench",
          path));
  }
  if (!options.rerun_as) options.rerun_as = rerun_start(paths);

  std::unique_ptr<GatePlan> plan = plan_gate(options, progress);
  Gate& gate = plan->gate;
  record_source(gate.metadata.source, working);
  record_source(gate.base_source, repository_.source_of(base_));
  gate.build = {options_.build_command, paths};
  for (const std::string& warning : acceptances.warnings) warn(gate.metadata, warning, progress);
  return plan;
}

}  // namespace pixbench
