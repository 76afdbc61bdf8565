#include "harness/engines/revisions/revision_gate.h"

#include <cerrno>
#include <utility>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/engines/revisions/acceptances.h"
#include "harness/engines/revisions/tree_builder.h"
#include "harness/measure/metadata.h"

namespace pixbench {
namespace {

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

std::string RevisionGate::rerun_start(const std::vector<std::string>& paths) const {
  std::vector<std::string> words{program_invocation_name,      "gate",    "--base-rev",
                                 base_.substr(0, base_digits), "--build", options_.build_command};
  for (const std::string& path : paths) words.insert(words.end(), {"--candidate", path});
  if (options_.repository != RevisionOptions().repository)
    words.insert(words.end(), {"--repository", options_.repository});
  return shell_command(words);
}

std::unique_ptr<GatePlan> RevisionGate::plan(GateOptions& options, Progress& progress) const {
  const TreeBuilder builder(repository_, options_.build_command, options.scope.workers);
  const Source working = repository_.working_source();
  // The candidate writes its own commit messages, so a strict gate takes no acceptance from them.
  const Acceptances acceptances =
      options.strict ? Acceptances() : read_acceptances(repository_, base_);
  for (const auto& [commit, filter, reason] : acceptances.valid) {
    progress.note(printable(fmt::format("{} accepts a slowdown of {}: {}", commit, filter,
                                        reason.empty() ? "no reason given" : reason)));
    // The filter may match nothing on this machine, and the message can no longer be changed.
    options.accepted_if_present.push_back(options.traffic ? emulated_filter(filter) : filter);
  }

  builder.build_working_tree(options_.log_folder / "build-candidate.log", progress);
  builder.build_commit(worktree_, base_, fmt::format("the base ({})", base_.substr(0, base_digits)),
                       options_.incremental, options_.log_folder / "build-base.log", progress);
  options.base = builder.results_in(worktree_.top(), options.gbench);
  options.scope.workers = builder.results_in(repository_.top(), options.gbench);
  require_distinct_builds(options.base, options.scope.workers, builder.recipe());
  if (!options.rerun_as) options.rerun_as = rerun_start(builder.recipe().paths);

  std::unique_ptr<GatePlan> plan = plan_gate(options, progress);
  Gate& gate = plan->gate;
  record_source(gate.metadata.source, working);
  record_source(gate.base_source, repository_.source_of(base_));
  gate.build = builder.recipe();
  for (const std::string& warning : acceptances.warnings) warn(gate.metadata, warning, progress);
  return plan;
}

}  // namespace pixbench
