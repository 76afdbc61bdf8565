#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "harness/driver/console.h"
#include "harness/driver/heading.h"
#include "harness/driver/history_commands.h"
#include "harness/driver/interrupt.h"
#include "harness/gate/hearing.h"
#include "harness/system/exit_status.h"
#include "reports/figures.h"
#include "reports/files.h"
#include "reports/gate/gate_reports.h"
#include "reports/gate/gate_text.h"
#include "reports/record.h"
#include "reports/text.h"

namespace pixbench {
namespace {

Gate begin_gate(const GateCommand& command, const Docket& docket, const Roster& base,
                const Roster& candidate) {
  Gate gate{.heading = begin_run(candidate, docket.variants, docket.cases, command.scope.selection,
                                 command.typed),
            .base_source = source_of(base, docket.base_variants),
            .base_workers = builds_of(base, docket.base_variants),
            .fail_on_inconclusive = command.fail_on_inconclusive,
            .shard = {command.shard.number, command.shard.count}};
  for (const std::string& warning : docket.warnings) warn(gate.heading, warning);
  for (const auto& [name, build] : gate.base_workers) {
    const auto newer = gate.heading.workers.find(name);
    if (newer != gate.heading.workers.end() && build_text(newer->second) != build_text(build)) {
      warn(gate.heading, fmt::format("the worker {} was built differently, which a verdict may "
                                     "reflect: the base with {}, and the candidate with {}",
                                     name, build_text(build), build_text(newer->second)));
    }
  }
  return gate;
}

int exit_status_of(const Gate& gate) {
  int status = exit_status::all_skipped;
  for (const Judgement& each : gate.verdicts) {
    if (each.verdict <= Verdict::slower) return exit_status::failed;
    if (gate.is_stopped_by(each)) status = exit_status::inconclusive;
    if (each.verdict != Verdict::skipped && status == exit_status::all_skipped)
      status = exit_status::fine;
  }
  return status;
}

}  // namespace

int execute(const GateCommand& command) {
  const Stopwatch elapsed;
  const Scope& scope = command.scope;
  std::optional<Roster> own_base;
  if (!command.base.empty()) own_base.emplace(command.base, "--base", scope.timeout_s);
  const Roster candidate(scope.workers, "--candidate", scope.timeout_s);
  // Its variants would pass as removed.
  if (!candidate.warnings().empty())
    throw InputError("the candidate is broken: " + candidate.warnings().front());
  const Roster& base = own_base ? *own_base : candidate;
  Docket docket = make_docket(command, base, candidate);
  const std::filesystem::path out = command.out;
  require_writable_folder(out, {"gate.json"});
  require_writable_folder(out, gate_report_names);
  if (command.keep.store) require_writable_folder(*command.keep.store, {});
  Gate gate = begin_gate(command, docket, base, candidate);

  const PairedTest test(docket.contests);
  std::string cause = "the times vary too much, or the change is too near the threshold";
  std::optional<int> early_status;
  try {
    if (!hear(docket, test, command, candidate, elapsed)) cause = "the budget ended";
  } catch (const Interrupted& interrupt) {
    early_status = exit_status::after_signal + interrupt.signal;
    cause = "the gate was interrupted";
  } catch (const std::exception& error) {
    early_status = exit_status::bad_input;
    cause = "the gate stopped early";
    warn(gate.heading, fmt::format("{}: {}", cause, error.what()));
  }
  int unchecked = 0;
  for (TrialGroup& group : docket.groups) {
    for (Trial& trial : group) {
      // One that neither side would run needs no pair to be decided.
      if (!trial.decided && !trial.base.entry.outcome.ok() && !trial.candidate.entry.outcome.ok())
        trial.record({trial.base.entry.outcome, trial.candidate.entry.outcome});
      if (!trial.decided && trial.judgement.pairs.empty()) ++unchecked;
      if (!trial.decided) trial.give_up(test, cause);
      gate.verdicts.push_back(std::move(trial.judgement));
    }
  }
  if (unchecked > 0)
    warn(gate.heading,
         fmt::format("{} before it had checked {}", cause, counted(unchecked, "case")));
  gate.heading.complete = !early_status;
  gate.heading.duration_s = elapsed.seconds();

  std::fputs(gate_table(gate).c_str(), stdout);
  write_record(out / "gate.json", gate);
  write_gate_reports(out, gate);
  std::fflush(stdout);
  print_line(
      fmt::format("Wrote gate.json, {} in {}", fmt::join(gate_report_names, ", "), out.string()));
  if (command.keep.store) keep_in_store({out / "gate.json"}, command.keep);
  return early_status.value_or(exit_status_of(gate));
}

}  // namespace pixbench
