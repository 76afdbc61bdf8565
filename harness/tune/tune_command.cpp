#include <unistd.h>

#include <fmt/format.h>

#include "harness/driver/console.h"
#include "harness/driver/heading.h"
#include "harness/driver/interrupt.h"
#include "harness/schedules/directives.h"
#include "harness/schedules/nest.h"
#include "harness/system/exit_status.h"
#include "harness/tune/confirmation.h"
#include "harness/tune/evolution.h"
#include "reports/files.h"

namespace pixbench {
namespace {

schedules::Schedule read_valid_schedule(const std::string& file,
                                        const schedules::Outline& outline) {
  schedules::Schedule schedule = schedules::read_schedule(file);
  try {
    validate(schedule, outline);
  } catch (const InputError& error) {
    throw InputError(file + ": " + error.what());
  }
  return schedule;
}

Search begin_search(const TuneCommand& command, const tune::Subject& subject) {
  const Run heading = begin_run(subject.fleet, {subject.like}, {subject.the_case},
                                subject.scope.selection, command.typed);
  Search search{.started = heading.started,
                .command = command.typed,
                .seed = subject.scope.selection.seed,
                .cpu = heading.machine.cpu,
                .case_label = subject.the_case.label(),
                .like = subject.like.name,
                .strategy = command.strategy};
  const std::filesystem::path file = std::filesystem::path(command.out) / "tune.json";
  if (!std::filesystem::exists(file)) return search;
  Search earlier;
  try {
    earlier = parse_search(read_file(file));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} is in the way, and cannot be read as a search: {}",
                                 file.string(), error.what()));
  }
  // A search may have taken hours.
  if (!command.resume)
    throw InputError(fmt::format(
        "{} holds a search: --resume goes on with it, or choose another --out", command.out));
  const auto identity = [](const Search& of) {
    return fmt::format("{} like {}, {} with seed {}, on {}", of.case_label, of.like, of.strategy,
                       of.seed, of.cpu);
  };
  if (identity(earlier) != identity(search))
    throw InputError(fmt::format("--resume: {} holds a search of {}, not of {}", command.out,
                                 identity(earlier), identity(search)));
  search.started = earlier.started;
  search.search_s = earlier.search_s;
  search.start = earlier.start;
  search.candidates = std::move(earlier.candidates);
  return search;
}

}  // namespace

int execute(const TuneCommand& command) {
  const tune::Subject subject(command.scope);
  const std::filesystem::path out = command.out;
  if (!command.print)
    require_writable_folder(out, {"tune.json", "report.html", "schedule.json", "schedule.h"});
  tune::Compiler compiler(subject,
                          (command.print ? std::filesystem::temp_directory_path() : out) /
                              fmt::format("pixbench-compiling-{}", getpid()),
                          command.compile_memory_bytes);
  const schedules::Outline outline = compiler.outline();
  if (command.print) {
    fmt::print("{}", halide_source(read_valid_schedule(*command.print, outline), outline));
    return exit_status::fine;
  }
  std::vector<schedules::Schedule> starts;
  starts.reserve(command.from.size());
  for (const std::string& file : command.from) starts.push_back(read_valid_schedule(file, outline));

  Search search = begin_search(command, subject);
  for (std::size_t index = 0; index < starts.size() && !search.candidates.empty(); ++index) {
    const auto is_it = [&](const Candidate& each) {
      return each.schedule == schedule_to_json(starts[index]);
    };
    if (std::none_of(search.candidates.begin(), search.candidates.end(), is_it))
      throw InputError(fmt::format(
          "--resume: the search in {} did not start from what {} now holds; choose another --out",
          command.out, command.from[index]));
  }
  compiler.keep_recipes_like(outline);
  search.budget_s = command.budget_s;
  const auto keep = [&] {
    write_file(out / "tune.json", search_text(search));
    write_file(out / "report.html", search_page(search));
  };
  try {
    // A flaw of a start, such as a tile that overruns, would be passed on to its children.
    for (std::size_t index = 0; index < starts.size() && search.candidates.empty(); ++index)
      require_full_check(subject, compiler, starts[index], command.from[index]);
    evolve(command, subject, compiler, outline, starts, search, keep);
    confirm(command, subject, compiler, search);
  } catch (const Interrupted&) {
    if (tune::ranking(search).empty()) throw;
    search.winner.reset();
    search.speedup.reset();
    search.speedup_interval.reset();
    keep();
    print_line("The search was interrupted. The same command with --resume goes on.");
    throw;
  }
  const schedules::Schedule winner =
      schedules::schedule_from_json(search.candidates[*search.winner].schedule);
  write_file(out / "schedule.json", schedule_text(winner));
  write_file(out / "schedule.h", halide_source(winner, outline));
  search.complete = true;
  keep();
  fmt::print("\n{}\n", search_headline(search));
  std::fflush(stdout);
  print_line(fmt::format("Wrote {} and {}", (out / "schedule.json").string(),
                         (out / "report.html").string()));
  return exit_status::fine;
}

}  // namespace pixbench
