#include "harness/cli/gate_flags.h"

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "harness/cases/spellings.h"
#include "harness/cli/stored_flags.h"

namespace pixbench {
namespace {

Threshold parse_threshold(const std::string& text) {
  const std::size_t equals = text.rfind('=');
  std::string number = text.substr(equals + 1);
  if (number.ends_with('%')) number.pop_back();
  const std::optional<double> percent = parse_number(boost::trim_copy(number));
  if (!percent || *percent < 0.01 || *percent > 10'000)
    throw InputError(
        fmt::format("--threshold takes [FILTER=]PERCENT, from 0.01 to 10000, not '{}'", text));
  return {equals == std::string::npos ? "*" : text.substr(0, equals), *percent / 100};
}

Shard parse_shard(const std::string& text) {
  const std::vector<std::string> parts = split_at(text, '/');
  if (parts.size() != 2)
    throw InputError(fmt::format("--shard takes I/N, as in 1/4, not '{}'", text));
  const std::int64_t count = parse_whole("the N of --shard I/N", parts[1], 1, 100'000);
  return {parse_whole("the I of --shard I/N", parts[0], 1, count), count};
}

void require_gbench_flags(const CLI::App& app) {
  if (app.count("--base") != 1 || app.count("--candidate") != 1)
    throw InputError("--gbench needs one --base and one --candidate, each an executable");
  for (const char* flag : {"--pair", "--preset", "--type", "--size", "--set", "--threads", "--isa",
                           "--device", "--dataset", "--cache", "--require", "--image", "--bits",
                           "--worker", "--ranks", "--launcher", "--dump-source"}) {
    if (app.count(flag) > 0)
      throw InputError(fmt::format(
          "{} does not go with --gbench: the executables choose their own cases", flag));
  }
}

std::pair<std::string, std::string> parse_pair(const std::string& text) {
  const std::vector<std::string> parts = split_at(text, '=');
  if (parts.size() != 2 || parts[0].empty() || parts[1].empty())
    throw InputError(
        fmt::format("--pair takes OLD=NEW, the names of two variants, not '{}'", text));
  return {parts[0], parts[1]};
}

}  // namespace

std::optional<Command> parse_gate(CLI::App& app, Arguments arguments) {
  GateCommand command;
  ScopeFlags scope;
  std::vector<std::string> candidates;
  std::vector<std::string> pairs;
  std::vector<std::string> thresholds;
  std::optional<std::string> budget;
  std::optional<std::string> min_time;
  std::string shard = "1/1";
  add_repeating(app, "--base", command.base, "PATH",
                "The old build: a worker, or a folder with workers in it or in its bin");
  add_repeating(app, "--candidate", candidates, "PATH",
                "The new build (the workers beside pixbench)");
  app.add_flag("--gbench", command.gbench,
               "The base and the candidate are Google Benchmark executables");
  app.add_option("--min-time", min_time, "With --gbench, the least time of a repetition (0.001)")
      ->option_text("SECONDS");
  add_repeating(app, "--pair", pairs, "OLD=NEW", "Compare two variants, by default of one build");
  add_repeating(app, "--threshold", thresholds, "[FILTER=]PERCENT",
                "The least slowdown that fails (2, or 5 with --gbench)");
  add_repeating(app, "--accept", command.accepted, "FILTER",
                "These variants are meant to be slower");
  add_repeating(app, "--accept-if-present", command.accepted_if_present, "FILTER",
                "As --accept, but only warns if it matches nothing");
  app.add_option("--budget", budget,
                 "Start no pair after this long; undecided cases are inconclusive")
      ->option_text("SECONDS");
  app.add_option("--shard", shard, "Gate only part I, from 1, of N")->option_text("I/N");
  app.add_flag("--fail-on-inconclusive", command.fail_on_inconclusive,
               "Exit 3 if a case is undecided");
  app.add_option("--out", command.out,
                 "Folder for gate.json, report.html, summary.md and junit.xml (pixbench-gate)")
      ->option_text("DIR");
  app.add_option("--rerun-as", command.rerun_as,
                 "How the reports' rerun commands start, for a script that supplies both builds")
      ->option_text("COMMAND");
  scope.add_all(app);
  scope.add_timeout(app);
  add_store_flags(app, command.keep);
  if (!parse_flags(app, arguments.count, arguments.values)) return std::nullopt;

  for (const std::string& text : pairs) command.pairs.push_back(parse_pair(text));
  for (const std::string& text : thresholds) command.thresholds.push_back(parse_threshold(text));
  // One with a filter wins over one without, whatever their order.
  std::stable_partition(command.thresholds.begin(), command.thresholds.end(),
                        [](const Threshold& each) { return each.filter == "*"; });
  if (budget) command.budget_s = parse_seconds("--budget", *budget);
  command.shard = parse_shard(shard);
  check_store_flags(command.keep);
  if (min_time) command.min_time_s = parse_seconds("--min-time", *min_time);
  if (min_time && !command.gbench) throw InputError("--min-time is only for --gbench");
  if (command.gbench) require_gbench_flags(app);
  command.scope = scope.read();
  command.scope.workers.insert(command.scope.workers.end(), candidates.begin(), candidates.end());
  command.typed = arguments.typed();
  if (command.base.empty() && pairs.empty())
    throw InputError("gate needs --base PATH, or --pair OLD=NEW");
  const Selection& selection = command.scope.selection;
  if (!pairs.empty() && !(selection.filters.empty() && selection.excluded.empty()))
    throw InputError("--pair names its variants, and so takes no filter");
  return command;
}

}  // namespace pixbench
