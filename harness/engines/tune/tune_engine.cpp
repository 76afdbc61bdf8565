#include "harness/engines/tune/tune_engine.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "harness/base/files.h"
#include "harness/engines/tune/confirmation.h"
#include "harness/engines/tune/evolution.h"
#include "harness/engines/tune/knob_search.h"
#include "harness/measure/machine.h"
#include "harness/measure/metadata.h"
#include "harness/measure/tuning_notes.h"
#include "harness/schedules/halide_source.h"
#include "harness/schedules/nest.h"

namespace pixbench::tune {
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

Search begin_search(const TuneOptions& options, const Subject& subject, Progress& progress) {
  const Run metadata = begin_run(subject.selected, {subject.like}, {subject.the_case},
                                 subject.scope.selection, options.typed, progress);
  Search search{.started = metadata.started,
                .command = options.typed,
                .seed = subject.scope.selection.seed,
                .cpu = metadata.machine.cpu,
                .case_label = subject.the_case.label(),
                .like = subject.like.name,
                .strategy = subject.tunes_knobs() ? knob_strategy : options.strategy};
  const std::filesystem::path file = std::filesystem::path(options.out) / "tune.json";
  if (!std::filesystem::exists(file)) return search;
  Search earlier;
  try {
    earlier = parse_search(read_file(file));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} is in the way, and cannot be read as a search: {}",
                                 file.string(), error.what()));
  }
  // An earlier search may have taken hours, so it is never overwritten.
  if (!options.resume)
    throw InputError(fmt::format(
        "{} holds a search: --resume goes on with it, or choose another --out", options.out));
  const auto identity = [](const Search& of) {
    return fmt::format("{} like {}, {} with seed {}, on {}", of.case_label, of.like, of.strategy,
                       of.seed, of.cpu);
  };
  if (identity(earlier) != identity(search))
    throw InputError(fmt::format("--resume: {} holds a search of {}, not of {}", options.out,
                                 identity(earlier), identity(search)));
  search.started = earlier.started;
  search.search_s = earlier.search_s;
  search.start = earlier.start;
  search.is_against_own = earlier.is_against_own;
  search.candidates = std::move(earlier.candidates);
  return search;
}

std::filesystem::path compiling_folder(const std::filesystem::path& parent) {
  return parent / fmt::format("pixbench-compiling-{}", getpid());
}

/// Throws the interruption again if no candidate has been timed.
FinishedSearch unfinished(Search search, const Interrupted& interruption) {
  if (ranking(search).empty()) throw Interrupted(interruption);
  search.winner.reset();
  search.speedup.reset();
  search.speedup_interval.reset();
  return {std::move(search), interruption};
}

Tuning tuning_of(const Subject& subject, const KnobValues& knobs) {
  const Case& the_case = subject.the_case;
  return {.processor = processor_of(subject.like, the_case.device.value_or(0),
                                    describe_machine(subject.selected.catalog())),
          .variant = subject.like.name,
          .type = the_case.shape.type,
          .width = the_case.shape.width,
          .height = the_case.shape.height,
          .params = the_case.params,
          .threads = subject.config.execution.threads,
          .isa = subject.config.execution.isa,
          .knobs = knobs};
}

}  // namespace

FinishedSearch search_knobs(const Subject& subject, const TuneOptions& options,
                            const TuneCallbacks& callbacks) {
  Search search = begin_search(options, subject, callbacks.progress);
  search.budget_s = options.budget_s;
  try {
    try_knob_values(options, subject, search, callbacks);
    confirm(options, subject, nullptr, search, callbacks);
  } catch (const Interrupted& interruption) {
    return unfinished(std::move(search), interruption);
  }
  const Tuning tuning = tuning_of(subject, search.candidates[search.winner.value()].knobs);
  search.complete = true;
  return {std::move(search), std::nullopt, {{tuning_file_name, tuning_text(tuning)}}};
}

std::string schedule_as_halide(const Subject& subject, const TuneOptions& options,
                               const std::string& file) {
  const Compiler compiler(subject, compiling_folder(std::filesystem::temp_directory_path()),
                          options.compile_memory_bytes);
  const schedules::Outline outline = compiler.outline();
  return halide_source(read_valid_schedule(file, outline), outline);
}

FinishedSearch search_schedules(const Subject& subject, const TuneOptions& options,
                                const TuneCallbacks& callbacks) {
  Compiler compiler(subject, compiling_folder(options.out), options.compile_memory_bytes);
  const schedules::Outline outline = compiler.outline();
  std::vector<schedules::Schedule> starts;
  starts.reserve(options.from.size());
  for (const std::string& file : options.from) starts.push_back(read_valid_schedule(file, outline));

  Search search = begin_search(options, subject, callbacks.progress);
  if (search.candidates.empty())
    search.is_against_own = subject.is_bare_generator() && starts.empty();
  for (std::size_t index = 0; index < starts.size() && !search.candidates.empty(); ++index) {
    const auto is_it = [&](const Candidate& each) {
      return each.schedule == schedule_to_json(starts[index]);
    };
    if (std::none_of(search.candidates.begin(), search.candidates.end(), is_it))
      throw InputError(fmt::format(
          "--resume: the search in {} did not start from what {} now holds; choose another --out",
          options.out, options.from[index]));
  }
  compiler.keep_recipes_like(outline, callbacks.progress);
  search.budget_s = options.budget_s;
  try {
    // Check each start in full, since its children would inherit a flaw such as a tile that
    // overruns.
    for (std::size_t index = 0; index < starts.size() && search.candidates.empty(); ++index)
      require_full_check(subject, compiler, starts[index], options.from[index], callbacks);
    evolve(options, subject, compiler, outline, starts, search, callbacks);
    confirm(options, subject, &compiler, search, callbacks);
  } catch (const Interrupted& interruption) {
    return unfinished(std::move(search), interruption);
  }
  const schedules::Schedule winner =
      schedules::schedule_from_json(search.candidates[*search.winner].schedule);
  search.complete = true;
  return {
      std::move(search),
      std::nullopt,
      {{"schedule.json", schedule_text(winner)}, {"schedule.h", halide_source(winner, outline)}}};
}

}  // namespace pixbench::tune
