#include "harness/gate/hearing.h"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "harness/cases/names.h"
#include "harness/driver/console.h"
#include "harness/driver/heading.h"
#include "harness/driver/history_commands.h"
#include "harness/driver/interrupt.h"
#include "harness/gate/gates.h"
#include "harness/system/cgroup.h"
#include "harness/system/exit_status.h"
#include "reports/files.h"
#include "reports/gate/gate_reports.h"
#include "reports/gate/gate_text.h"
#include "reports/matching.h"
#include "reports/record.h"
#include "reports/text.h"

namespace pixbench {
namespace {

constexpr double seconds_between_log_lines = 10;
// A short budget is to cost precision, and not to let a wrong result through.
constexpr double grace_for_checks_s = 10;

double threshold_without_flags(const GateCommand& command) {
  return command.gbench ? default_benchmark_threshold : default_threshold;
}

/// Takes all undecided contests to the next look, again and again, so that a budget reaches every
/// case before it is spent on the hard ones. Returns false if the budget ended.
bool gather_evidence(const Agenda& agenda, const PairedTest& test, const GateCommand& command,
                     const Stopwatch& elapsed) {
  std::vector<int> stages(PairedTest::looks.begin(), PairedTest::looks.end());
  // A wrong result is found by the first pair, so every case has that before any has a second.
  if (command.budget_s) stages.insert(stages.begin(), 1);
  std::mt19937_64 random(command.scope.selection.seed);
  for (const int pairs : stages) {
    const std::size_t undecided = std::count_if(agenda.contests.begin(), agenda.contests.end(),
                                                std::not_fn(std::mem_fn(&Contest::decided)));
    Progress progress(undecided, static_cast<double>(undecided), seconds_between_log_lines);
    for (std::size_t index = 0; index < agenda.contests.size(); agenda.leave(index++)) {
      Contest& contest = *agenda.contests[index];
      if (contest.decided) continue;
      progress.begin_step(
          fmt::format("up to pair {}: {}", pairs, result_name(contest.judgement.subject)), 1);
      while (!contest.decided && std::ssize(contest.judgement.pairs) < pairs) {
        if (command.budget_s &&
            elapsed.seconds() >= *command.budget_s + (pairs == 1 ? grace_for_checks_s : 0))
          return false;
        const Stopwatch spent;
        contest.record(agenda.run_pair(index, random));
        contest.judgement.duration_s += spent.seconds();
      }
      if (!contest.decided && pairs >= PairedTest::looks.front()) contest.look(test);
    }
  }
  return true;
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

Judgement begin_judgement(const GateCommand& command, const std::string& variant) {
  Judgement judgement{.base_variant = variant,
                      .threshold = threshold_without_flags(command),
                      .slowdown_accepted = matches_any(command.accepted, variant) ||
                                           matches_any(command.accepted_if_present, variant)};
  for (const Threshold& threshold : command.thresholds) {
    if (matches_filter(threshold.filter, variant)) judgement.threshold = threshold.share;
  }
  return judgement;
}

std::string rerun_command(const GateCommand& command, const Judgement& judgement,
                          std::vector<std::string> selection) {
  std::vector<std::string> words = std::move(selection);
  if (judgement.threshold != threshold_without_flags(command))
    words.insert(words.end(), {"--threshold", fmt::format("{:g}", judgement.threshold * 100)});
  if (command.rerun_as) return *command.rerun_as + " " + shell_command(words);
  words.insert(words.begin(), {program_invocation_name, "gate"});
  for (const std::string& path : command.base) words.insert(words.end(), {"--base", path});
  for (const std::string& path : command.scope.workers)
    words.insert(words.end(), {"--candidate", path});
  return shell_command(words);
}

std::vector<std::string> void_acceptances(const GateCommand& command,
                                          const std::vector<std::string>& names) {
  std::vector<std::string> warnings;
  for (const std::string& filter : command.accepted_if_present) {
    if (!matches_some(filter, names))
      warnings.push_back(
          fmt::format("the acceptance of '{}' matches no variant of either build", filter));
  }
  return warnings;
}

int execute(const GateCommand& command) {
  return command.gbench ? gate_benchmarks(command) : gate_workers(command);
}

int hear(Agenda agenda, const GateCommand& command, const Stopwatch& elapsed) {
  const std::filesystem::path out = command.out;
  require_writable_folder(out, {"gate.json"});
  require_writable_folder(out, gate_report_names);
  if (command.keep.store) require_writable_folder(*command.keep.store, {});
  Gate& gate = agenda.gate;
  gate.fail_on_inconclusive = command.fail_on_inconclusive;
  gate.shard = {command.shard.number, command.shard.count};
  const double throttled_before_s = throttled_seconds();
  const PairedTest test(agenda.compared);
  std::string cause = "the times vary too much, or the change is too near the threshold";
  std::optional<int> early_status;
  try {
    if (!gather_evidence(agenda, test, command, elapsed)) cause = "the budget ended";
  } catch (const Interrupted& interrupt) {
    early_status = exit_status::after_signal + interrupt.signal;
    cause = "the gate was interrupted";
  } catch (const std::exception& error) {
    early_status = exit_status::bad_input;
    cause = "the gate stopped early";
    warn(gate.heading, fmt::format("{}: {}", cause, error.what()));
  }
  int unchecked = 0;
  for (Contest* contest : agenda.contests) {
    if (!contest->decided && contest->judgement.pairs.empty()) ++unchecked;
    if (!contest->decided) contest->give_up(test, cause);
    gate.verdicts.push_back(std::move(contest->judgement));
  }
  if (unchecked > 0)
    warn(gate.heading,
         fmt::format("{} before it had checked {}", cause, counted(unchecked, "case")));
  gate.heading.throttled_s = throttled_seconds() - throttled_before_s;
  warn_if_throttled(gate.heading);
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
