#include "harness/cli/tune_flags.h"

#include "harness/cases/names.h"
#include "harness/cases/spellings.h"

namespace pixbench {

std::optional<Command> parse_tune(CLI::App& app, Arguments arguments) {
  ScopeFlags scope;
  TuneCommand command;
  std::optional<std::string> budget, candidates, compile_timeout, compile_memory;
  scope.add_all(app);
  scope.add_timeout(app);
  app.add_option("--budget", budget, "Seconds of search, before the winner is confirmed (600)")
      ->option_text("S");
  app.add_option("--candidates", candidates, "Stop after this many, even within the budget")
      ->option_text("N");
  add_repeating(app, "--from", command.from, "FILE",
                "A schedule to start from, in place of nothing");
  app.add_option("--strategy", command.strategy,
                 "genetic, or random as a yardstick for it (genetic)")
      ->option_text("NAME");
  app.add_option("--compile-timeout", compile_timeout,
                 "Seconds for one candidate (10, and three times what the start or the best took)")
      ->option_text("S");
  app.add_option("--compile-memory", compile_memory,
                 "Megabytes of address space for one compiler (4000)")
      ->option_text("MB");
  app.add_option("--out", command.out,
                 "Folder for schedule.json, tune.json and report.html (pixbench-tune)")
      ->option_text("DIR");
  app.add_flag("--resume", command.resume, "Go on with the search in that folder");
  app.add_option("--print", command.print,
                 "Print this schedule as Halide C++, and search for nothing")
      ->option_text("FILE");
  if (!parse_flags(app, arguments.count, arguments.values)) return std::nullopt;

  if (command.strategy != "genetic" && command.strategy != "random")
    throw unknown_name("strategy", command.strategy, {"genetic", "random"});
  if (budget) command.budget_s = parse_seconds("--budget", *budget);
  if (candidates) command.candidates = parse_whole("--candidates", *candidates, 1, 1'000'000);
  if (compile_timeout)
    command.compile_timeout_s = parse_seconds("--compile-timeout", *compile_timeout);
  if (compile_memory)
    command.compile_memory_bytes =
        parse_whole("--compile-memory", *compile_memory, 1, 1'000'000) * 1'000'000;
  command.scope = scope.read();
  command.typed = arguments.typed();
  return command;
}

}  // namespace pixbench
