#include "harness/tune/confirmation.h"

#include <fmt/format.h>

#include "harness/driver/console.h"
#include "harness/driver/interrupt.h"
#include "harness/system/exit_status.h"
#include "harness/tune/evolution.h"
#include "reports/figures.h"
#include "reports/record.h"

namespace pixbench::tune {
namespace {

constexpr std::size_t most_finalists = 4;
constexpr int final_samples = 40;
const std::string start_name = "tune_start";
const std::string winner_name = "tune_winner";

bool winner_passes_check(const Subject& subject) {
  const Selection& tuned = subject.scope.selection;
  Scope scope{{.filters = {subject.variant_name(winner_name)},
               .seed = tuned.seed,
               .devices = tuned.devices},
              subject.scope.workers,
              subject.scope.timeout_s};
  const int status = execute(CheckCommand{scope});
  if (status != exit_status::all_skipped) return status == exit_status::fine;
  // It is compiled only for parameters that the suite's checks do not have.
  scope.selection.settings = tuned.settings;
  return execute(CheckCommand{scope}) == exit_status::fine;
}

class Confirmation {
 public:
  Confirmation(const TuneCommand& command, const Subject& subject, const Compiler& compiler,
               Search& search)
      : command_(command),
        subject_(subject),
        compiler_(compiler),
        search_(search),
        out_(command.out) {
    const Compiled start = compiler.compile({schedule_of(search.start)}, search.start, 1e3).front();
    if (!start.outcome.ok())
      throw InputError("the start no longer compiles: " + start.outcome.reason);
    start_module_ = start.module;
  }

  /// If it does, it stays on offer as the winner.
  bool passes_check(std::size_t index) {
    print_line(
        fmt::format("Checking candidate {} on every shape, type and instruction set", index));
    const Compiled compiled =
        compiler_.compile_all(schedule_of(index), fmt::format("finalist_{}", index));
    Candidate& candidate = search_.candidates[index];
    if (compiled.outcome.ok()) {
      subject_.offer({{start_name, start_module_}, {winner_name, compiled.module}});
      if (winner_passes_check(subject_)) return true;
    }
    if (index == search_.start)
      throw InputError("the start fails the full check. " + compiled.outcome.reason);
    candidate.fate = compiled.outcome.ok() ? Fate::wrong : Fate::compile_failed;
    candidate.reason = compiled.outcome.ok()
                           ? "it passed on the tuned case, but failed the full check"
                           : compiled.outcome.reason;
    candidate.estimate_s.reset();
    return false;
  }

  /// Against the start, for the candidate that is on offer.
  Verdict gate(std::size_t index) {
    GateCommand command{
        .scope = subject_.scope,
        .pairs = {{subject_.variant_name(start_name), subject_.variant_name(winner_name)}},
        .out = out_ / "gate",
        .typed = command_.typed};
    command.scope.selection.filters.clear();
    execute(command);
    throw_if_interrupted();
    const Gate record = std::get<Gate>(read_record(out_ / "gate/gate.json"));
    if (!record.heading.complete)
      throw std::runtime_error("the gate stopped early; see " + (out_ / "gate").string());
    const Judgement& judgement = record.verdicts.at(0);
    if (judgement.verdict == Verdict::failed) {
      Candidate& candidate = search_.candidates[index];
      candidate.fate = judgement.reason.starts_with("wrong") ? Fate::wrong : Fate::crashed;
      candidate.reason = "in the gate, " + judgement.reason;
      candidate.estimate_s.reset();
    }
    if (judgement.verdict != Verdict::faster) return judgement.verdict;
    search_.speedup = 1 / judgement.ratio.value();
    search_.speedup_interval = {1 / judgement.interval.value()[1],
                                1 / judgement.interval.value()[0]};
    return judgement.verdict;
  }

  void race() {
    RunCommand run{.scope = subject_.scope,
                   .samples = final_samples,
                   .out = out_ / "race",
                   .typed = command_.typed};
    std::vector<std::string>& filters = run.scope.selection.filters;
    filters = {subject_.variant_name(start_name), subject_.variant_name(winner_name)};
    for (const VariantInfo& variant : subject_.fleet.catalog().variants) {
      if (variant.algorithm() == subject_.the_case.algorithm &&
          variant.device == subject_.like.device && variant.role != Role::reference)
        filters.push_back(variant.name);
    }
    execute(run);
    const Run record = std::get<Run>(read_record(out_ / "race/results.json"));
    throw_if_interrupted();
    for (const Result& result : record.results) {
      if (!result.outcome.ok()) continue;
      if (result.variant == filters[0]) {
        search_.start_s = best_s(result);
      } else if (result.variant == filters[1]) {
        search_.best_s = best_s(result);
      } else {
        search_.variants[result.variant] = best_s(result);
      }
    }
    if (!search_.best_s)
      throw std::runtime_error("the winner failed when it was timed again; see " +
                               (out_ / "race").string());
  }

 private:
  [[nodiscard]] schedules::Schedule schedule_of(std::size_t index) const {
    return schedules::schedule_from_json(search_.candidates[index].schedule);
  }

  const TuneCommand& command_;
  const Subject& subject_;
  const Compiler& compiler_;
  Search& search_;
  std::filesystem::path out_;
  std::filesystem::path start_module_;
};

}  // namespace

void require_full_check(const Subject& subject, const Compiler& compiler,
                        const schedules::Schedule& schedule, const std::string& name) {
  print_line("Checking " + name);
  const Compiled compiled = compiler.compile_all(schedule, "start");
  if (!compiled.outcome.ok())
    throw InputError(name + " does not compile: " + compiled.outcome.reason);
  subject.offer({{winner_name, compiled.module}});
  if (!winner_passes_check(subject)) throw InputError(name + " fails the check");
}

void confirm(const TuneCommand& command, const Subject& subject, const Compiler& compiler,
             Search& search) {
  Confirmation confirmation(command, subject, compiler, search);
  std::vector<std::size_t> finalists = ranking(search);
  finalists.erase(std::find(finalists.begin(), finalists.end(), search.start), finalists.end());
  finalists.resize(std::min(finalists.size(), most_finalists));
  const auto checked = std::find_if(finalists.begin(), finalists.end(), [&](std::size_t index) {
    return confirmation.passes_check(index) && confirmation.gate(index) != Verdict::failed;
  });
  if (checked != finalists.end() && search.speedup) {
    search.winner = *checked;
  } else {
    confirmation.passes_check(search.start);
    search.winner = search.start;
    search.speedup = 1;
  }
  confirmation.race();
}

}  // namespace pixbench::tune
