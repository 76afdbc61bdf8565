#include "harness/engines/tune/confirmation.h"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include <fmt/format.h>

#include "harness/engines/check/check_engine.h"
#include "harness/engines/gate/gate_engine.h"
#include "harness/engines/run/run_engine.h"
#include "harness/model/metrics.h"

namespace pixbench::tune {
namespace {

constexpr std::size_t most_finalists = 4;
constexpr int final_samples = 40;
const std::string start_name = "tune_start";
const std::string winner_name = "tune_winner";

bool winner_passes_check(const Subject& subject, const KnobValues& knobs,
                         const TuneCallbacks& callbacks) {
  const Selection& tuned = subject.scope.selection;
  Scope scope{{.filters = {subject.variant_name(winner_name)},
               .seed = tuned.seed,
               .devices = tuned.devices,
               .knobs = {knobs}},
              subject.scope.workers,
              subject.scope.timeout_s};
  scope.python = subject.scope.python;
  const auto check = [&] {
    const ResolvedSelection selected(scope, Purpose::checking, callbacks.progress);
    CheckReport report = check_variants(selected, std::nullopt, callbacks.progress);
    callbacks.on_check(report);
    return report;
  };
  CheckReport report = check();
  if (report.variants_failed() == 0 && report.checks_passed() == 0) {
    // No check ran, because the winner is compiled only for parameters that the suite's checks do
    // not use. Check again with the tuned parameters.
    scope.selection.settings = tuned.settings;
    report = check();
  }
  return report.variants_failed() == 0 && report.checks_passed() > 0;
}

class Confirmation {
 public:
  Confirmation(const TuneOptions& options, const Subject& subject, const Compiler* compiler,
               Search& search, const TuneCallbacks& callbacks)
      : options_(options),
        callbacks_(callbacks),
        subject_(subject),
        compiler_(compiler),
        search_(search),
        out_(options.out) {
    if (compiler == nullptr) return;
    const Compiled start =
        compiler->compile({schedule_of(search.start)}, search.start, 1e3).front();
    if (!start.outcome.ok())
      throw InputError("the start no longer compiles: " + start.outcome.reason);
    start_module_ = start.module;
  }

  /// Runs the full check on a candidate. If it passes, workers keep loading it as the winner.
  bool passes_check(std::size_t index) {
    callbacks_.progress.status(
        fmt::format("Checking candidate {} on every shape, type and instruction set", index));
    Candidate& candidate = search_.candidates[index];
    Compiled compiled;
    if (compiler_ != nullptr) {
      compiled = compiler_->compile_all(schedule_of(index), fmt::format("finalist_{}", index));
      if (compiled.outcome.ok())
        subject_.offer({{start_name, start_module_}, {winner_name, compiled.module}});
    }
    if (compiled.outcome.ok() && winner_passes_check(subject_, candidate.knobs, callbacks_))
      return true;
    if (index == search_.start)
      throw InputError("the start fails the full check. " + compiled.outcome.reason);
    candidate.fate = compiled.outcome.ok() ? Fate::wrong : Fate::compile_failed;
    candidate.reason = compiled.outcome.ok()
                           ? "it passed on the tuned case, but failed the full check"
                           : compiled.outcome.reason;
    candidate.estimate_s.reset();
    return false;
  }

  /// Gates the candidate against the start. `passes_check` must have just accepted that candidate.
  VerdictKind gate(std::size_t index) {
    GateOptions options{
        .scope = subject_.scope,
        .pairs = {{search_.is_against_own ? search_.like : subject_.variant_name(start_name),
                   subject_.variant_name(winner_name)}},
        .candidate_knobs = search_.candidates[index].knobs,
        .typed = options_.typed};
    options.scope.selection.filters.clear();
    options.scope.selection.knobs = {search_.candidates[search_.start].knobs};
    Progress& progress = callbacks_.progress;
    const Gate gate = run_gate(*plan_worker_gate(options, progress), options, progress).gate;
    callbacks_.on_gate(gate);
    throw_if_interrupted();
    if (!gate.metadata.complete)
      throw std::runtime_error("the gate stopped early; see " +
                               (out_ / confirming_gate_folder).string());
    const Verdict& verdict = gate.verdicts.at(0);
    if (verdict.kind == VerdictKind::failed) {
      Candidate& candidate = search_.candidates[index];
      candidate.fate = verdict.reason.starts_with("wrong") ? Fate::wrong : Fate::crashed;
      candidate.reason = "in the gate, " + verdict.reason;
      candidate.estimate_s.reset();
    }
    if (verdict.kind != VerdictKind::faster) return verdict.kind;
    search_.speedup = 1 / verdict.ratio.value();
    search_.speedup_interval = {1 / verdict.interval.value()[1], 1 / verdict.interval.value()[0]};
    return verdict.kind;
  }

  void time_beside_variants() {
    Scope scope = subject_.scope;
    std::vector<std::string>& filters = scope.selection.filters;
    filters = {subject_.variant_name(start_name), subject_.variant_name(winner_name)};
    const KnobValues& start_knobs = search_.candidates[search_.start].knobs;
    const KnobValues& winner_knobs = search_.candidates[search_.winner.value()].knobs;
    scope.selection.knobs = {start_knobs, winner_knobs};
    for (const VariantInfo& variant : subject_.selected.catalog().variants) {
      // A variant that shares a knob would not run with its own defaults.
      const bool shares_a_knob =
          std::any_of(variant.knobs.begin(), variant.knobs.end(),
                      [&](const Knob& knob) { return start_knobs.contains(knob.name); });
      if (variant.algorithm() == subject_.the_case.algorithm && !shares_a_knob &&
          variant.device == subject_.like.device && variant.role != Role::reference)
        filters.push_back(variant.name);
    }
    const RunOptions options{
        .samples = final_samples, .out = out_ / confirming_run_folder, .typed = options_.typed};
    const ResolvedSelection selected(scope, Purpose::timing, callbacks_.progress);
    const Run run = run_variants(selected, options, callbacks_.progress).run;
    callbacks_.on_run(run);
    throw_if_interrupted();
    for (const Result& result : run.results) {
      if (!result.outcome.ok()) continue;
      const bool is_start = result.variant == filters[0] && result.knobs_asked == start_knobs;
      const bool is_winner = result.variant == filters[1] && result.knobs_asked == winner_knobs;
      if (is_start) search_.start_s = best_s(result);
      if (is_winner) search_.best_s = best_s(result);
      if (!is_start && !is_winner) search_.variants[result.variant] = best_s(result);
    }
    if (!search_.best_s)
      throw std::runtime_error("the winner failed when it was timed again; see " + options.out);
  }

 private:
  [[nodiscard]] schedules::Schedule schedule_of(std::size_t index) const {
    return schedules::schedule_from_json(search_.candidates[index].schedule);
  }

  const TuneOptions& options_;
  const TuneCallbacks& callbacks_;
  const Subject& subject_;
  const Compiler* compiler_;
  Search& search_;
  std::filesystem::path out_;
  std::filesystem::path start_module_;
};

}  // namespace

void require_full_check(const Subject& subject, const Compiler& compiler,
                        const schedules::Schedule& schedule, const std::string& name,
                        const TuneCallbacks& callbacks) {
  callbacks.progress.status("Checking " + name);
  const Compiled compiled = compiler.compile_all(schedule, "start");
  if (!compiled.outcome.ok())
    throw InputError(name + " does not compile: " + compiled.outcome.reason);
  subject.offer({{winner_name, compiled.module}});
  if (!winner_passes_check(subject, {}, callbacks)) throw InputError(name + " fails the check");
}

void confirm(const TuneOptions& options, const Subject& subject, const Compiler* compiler,
             Search& search, const TuneCallbacks& callbacks) {
  Confirmation confirmation(options, subject, compiler, search, callbacks);
  std::vector<std::size_t> finalists = ranking(search);
  finalists.erase(std::find(finalists.begin(), finalists.end(), search.start), finalists.end());
  finalists.resize(std::min(finalists.size(), most_finalists));
  const auto checked = std::find_if(finalists.begin(), finalists.end(), [&](std::size_t index) {
    return confirmation.passes_check(index) && confirmation.gate(index) != VerdictKind::failed;
  });
  if (checked != finalists.end() && search.speedup) {
    search.winner = *checked;
  } else {
    confirmation.passes_check(search.start);
    search.winner = search.start;
    search.speedup = 1;
  }
  confirmation.time_beside_variants();
}

}  // namespace pixbench::tune
