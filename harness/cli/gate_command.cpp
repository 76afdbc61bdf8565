#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "harness/base/exit_status.h"
#include "harness/base/files.h"
#include "harness/base/text.h"
#include "harness/cases/value_parsing.h"
#include "harness/cli/command.h"
#include "harness/cli/comparison_flags.h"
#include "harness/cli/console.h"
#include "harness/cli/output_folder.h"
#include "harness/cli/store_flags.h"
#include "harness/engines/gate/explainer.h"
#include "harness/engines/revisions/revision_gate.h"
#include "harness/engines/traffic/traffic_engine.h"
#include "harness/measure/python_program.h"
#include "harness/platform/clock.h"

namespace pixbench {
namespace {

Shard parse_shard(const std::string& text) {
  const std::vector<std::string> parts = split_at(text, '/');
  if (parts.size() != 2)
    throw InputError(fmt::format("--shard takes I/N, as in 1/4, not '{}'", text));
  const std::int64_t count = parse_whole("the N of --shard I/N", parts[1], 1, 100'000);
  return {parse_whole("the I of --shard I/N", parts[0], 1, count), count};
}

void require_gbench_flags(const CLI::App& app) {
  if (app.count("--base-rev") > 0 ? app.count("--candidate") > 1
                                  : app.count("--base") != 1 || app.count("--candidate") != 1)
    throw InputError("--gbench needs one --base and one --candidate, each an executable");
  if (app.count("--strict") > 0)
    throw InputError(
        "--strict does not go with --gbench: the gate can neither set the executables' inputs nor "
        "check their outputs");
}

void require_revision_flags(const CLI::App& app) {
  const bool has_revision = app.count("--base-rev") > 0;
  for (const char* flag : {"--build", "--repository", "--base-dir", "--incremental"}) {
    if (app.count(flag) > 0 && !has_revision)
      throw InputError(fmt::format("{} is only for --base-rev", flag));
  }
  if (has_revision && app.count("--base") > 0)
    throw InputError("give --base or --base-rev, not both");
  if (has_revision && app.count("--build") == 0)
    throw InputError("--base-rev needs --build COMMAND, which builds each side");
}

void adapt_to_traffic(const CLI::App& app, GateOptions& options) {
  for (const char* flag : {"--gbench", "--store"}) {
    if (app.count(flag) > 0)
      throw InputError(fmt::format("{} is for times, and does not go with --traffic", flag));
  }
  adapt_to_emulator(options.scope);
  for (auto* filters : {&options.accepted, &options.accepted_if_present})
    std::transform(filters->begin(), filters->end(), filters->begin(), emulated_filter);
  for (Threshold& threshold : options.thresholds)
    threshold.filter = emulated_filter(threshold.filter);
  for (auto& [older, newer] : options.pairs)
    std::tie(older, newer) = std::pair(emulated_filter(older), emulated_filter(newer));
}

std::pair<std::string, std::string> parse_pair(const std::string& text) {
  const std::vector<std::string> parts = split_at(text, '=');
  if (parts.size() != 2 || parts[0].empty() || parts[1].empty())
    throw InputError(
        fmt::format("--pair takes OLD=NEW, the names of two variants, not '{}'", text));
  return {parts[0], parts[1]};
}

int exit_status_of(const FinishedGate& finished) {
  if (finished.interruption) return exit_status::after_signal + finished.interruption->signal;
  const Gate& gate = finished.gate;
  if (!gate.metadata.complete) return exit_status::bad_input;
  int status = exit_status::all_skipped;
  for (const Verdict& verdict : gate.verdicts) {
    if (verdict.kind <= VerdictKind::slower) return exit_status::failed;
    if (gate.is_stopped_by(verdict)) status = exit_status::inconclusive;
    if (verdict.kind != VerdictKind::skipped && status == exit_status::all_skipped)
      status = exit_status::fine;
  }
  return status;
}

class GateCommand : public Command {
 public:
  void declare_flags(CLI::App& app) override {
    add_repeating(app, "--base", options_.base, "PATH",
                  "The old build: a worker, or a folder with workers in it or in its bin");
    app.add_option("--base-python", options_.base_python,
                   "The interpreter of the base's .py files, by default the candidate's files")
        ->option_text("PATH");
    app.add_option("--base-rev", revision_.base_revision,
                   "Gate the working tree of a git repository against this revision")
        ->option_text("REV");
    app.add_option("--build", revision_.build_command,
                   "The shell command that builds each side, from the top of its tree")
        ->option_text("COMMAND");
    app.add_option("--repository", revision_.repository,
                   "The repository for --base-rev (this folder's)")
        ->option_text("DIR");
    app.add_option("--base-dir", revision_.base_folder,
                   "Where the base's tree and build are kept (.git/pixbench)")
        ->option_text("DIR");
    app.add_flag(
        "--incremental", revision_.incremental,
        "Build a new base on top of the last one, if the build tracks all its dependencies");
    suggest(add_repeating(app, "--pair", pairs_, "OLD=NEW",
                          "Compare two variants, by default of one build"),
            {variant_suggestion});
    add_repeating(app, "--candidate-knob", candidate_knobs_, "NAME=VALUE",
                  "A knob's value for the candidate only");
    suggest(add_repeating(
                app, "--accept", options_.accepted, "FILTER",
                "These variants are meant to be slower, to skip cases or to follow new rules"),
            {variant_suggestion});
    suggest(add_repeating(app, "--accept-if-present", options_.accepted_if_present, "FILTER",
                          "As --accept, but only warns if it matches nothing"),
            {variant_suggestion});
    app.add_option("--budget", budget_,
                   "Start no pair after this long; undecided cases are inconclusive")
        ->option_text("SECONDS");
    app.add_option("--shard", shard_, "Gate only part I, from 1, of N")->option_text("I/N");
    app.add_flag("--fail-on-inconclusive", options_.fail_on_inconclusive,
                 "Exit 3 if a case is undecided");
    app.add_flag("--strict", options_.strict,
                 "Fail every change to the rules, and time each call on an unseen input");
    app.add_flag("--traffic", options_.traffic,
                 "Compare the counts of emulated CUDA variants, and no times");
    app.add_option("--out", out_,
                   "Folder for gate.json, report.html, summary.md and junit.xml (pixbench-gate)")
        ->option_text("DIR");
    app.add_option("--rerun-as", options_.rerun_as,
                   "How the reports' rerun commands start, for a script that supplies both builds")
        ->option_text("COMMAND");
    comparison_flags_.add(
        app, "The new build (the workers beside pixbench; with --base-rev, build in each tree)");
    add_store_flags(app, store_);
  }

  void read_flags(const CLI::App& app, const std::vector<std::string>& typed) override {
    for (const std::string& text : pairs_) options_.pairs.push_back(parse_pair(text));
    for (const std::string& text : candidate_knobs_) {
      const auto [knob, is_new] =
          options_.candidate_knobs.insert(parse_setting("--candidate-knob", text));
      if (!is_new) throw InputError("--candidate-knob takes one value for " + knob->first);
    }
    if (budget_) options_.budget_s = parse_seconds("--budget", *budget_);
    options_.shard = parse_shard(shard_);
    check_store_flags(store_);
    require_revision_flags(app);
    gates_revision_ = app.count("--base-rev") > 0;
    comparison_flags_.read(app, options_);
    if (options_.gbench) require_gbench_flags(app);
    if (options_.traffic) adapt_to_traffic(app, options_);
    const Scope& scope = options_.scope;
    if (options_.strict && clock_is_simulated())
      throw InputError(fmt::format("--strict does not go with {}", simulated_clock_variable));
    options_.typed = typed;

    if (options_.base_python && !gates_revision_) {
      if (options_.base.empty()) options_.base = scope.workers;
      if (std::ranges::none_of(options_.base, is_python_file))
        throw InputError("--base-python needs a .py file, as --candidate or as --base");
    }
    if (options_.base.empty() && pairs_.empty() && !gates_revision_)
      throw InputError("gate needs --base PATH, --base-rev REV, or --pair OLD=NEW");
    if (!pairs_.empty() && !(scope.selection.filters.empty() && scope.selection.excluded.empty()))
      throw InputError("--pair names its variants, and so takes no filter");
  }

  [[nodiscard]] const Scope* scope() const override { return &options_.scope; }

  int execute() override {
    ConsoleProgress progress;
    const std::filesystem::path out = revision_.log_folder = out_;
    std::optional<RevisionGate> revision;
    std::unique_ptr<GatePlan> plan;
    if (gates_revision_) {
      revision.emplace(revision_);
    } else {
      plan = plan_gate(options_, progress);
    }
    // The builds may take an hour, so they wait until the results are sure to have a place.
    require_gate_folder(out);
    if (store_.store) require_writable_folder(*store_.store, {});
    if (revision) {
      discard_gate(out);
      plan = revision->plan(options_, progress);
    }

    FinishedGate finished = run_gate(*plan, options_, progress);
    const auto is_slower = [](const Verdict& each) { return each.kind == VerdictKind::slower; };
    if (options_.explaining && std::ranges::any_of(finished.gate.verdicts, is_slower)) {
      // A job that is killed during the explanations still has its verdicts.
      save_gate(finished.gate, out);
      explain_gate(*plan, options_, finished, progress);
    }
    publish_gate(finished.gate, out);
    if (store_.store) keep_in_store(finished.gate, out / "gate.json", store_);
    return exit_status_of(finished);
  }

 private:
  ComparisonFlags comparison_flags_;
  std::vector<std::string> pairs_, candidate_knobs_;
  std::optional<std::string> budget_;
  std::string shard_ = "1/1";
  std::string out_ = "pixbench-gate";
  GateOptions options_;
  bool gates_revision_ = false;
  RevisionOptions revision_;
  StoreOptions store_;
};

}  // namespace

std::unique_ptr<Command> make_gate_command() { return std::make_unique<GateCommand>(); }

}  // namespace pixbench
