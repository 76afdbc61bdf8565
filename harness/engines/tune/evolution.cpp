#include "harness/engines/tune/evolution.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/text.h"
#include "harness/engines/tune/evaluator.h"
#include "harness/engines/tune/genetic_operators.h"
#include "harness/platform/host.h"
#include "harness/schedules/wrappers.h"

namespace pixbench::tune {
namespace {

/// The population is this many of the fastest candidates so far.
constexpr std::size_t population_size = 10;
constexpr double largest_lag = 1.3;
/// This share of the budget goes to random schedules before mutation and crossover begin.
constexpr double seeding_share = 0.12;
/// The size is capped because candidates are timed one by one, however many cores compile them.
constexpr std::size_t largest_generation = 32;
constexpr int most_tries_for_a_new_one = 200;
constexpr double seconds_between_lines = 10;

class Evolution {
 public:
  Evolution(const TuneOptions& options, const Subject& subject, const Compiler& compiler,
            const Outline& outline, std::vector<Wrapper> wrappers, Search& search,
            Progress& progress)
      : options_(options),
        progress_(progress),
        compiler_(compiler),
        search_(search),
        earlier_s_(search.search_s),
        wrappers_(std::move(wrappers)),
        outline_(with_wrappers(outline, wrappers_)),
        operators_(outline_, subject.on_gpu(), search.seed + (search.candidates.size() << 32)),
        evaluator_(subject, search, [this](std::size_t index) { return compile_again(index); }) {}

  void begin(const std::vector<Schedule>& starts) {
    std::vector<Offspring> first;
    first.reserve(starts.size() + 1);
    for (std::size_t index = 0; index < starts.size(); ++index)
      first.push_back({starts[index], "from " + options_.from[index]});
    if (first.empty()) first.push_back(plain_start());
    for (const Offspring& start : first) seen_.insert(schedule_text(start.schedule));
    try_out(first);
    for (const Candidate& start : search_.candidates) {
      if (start.fate > Fate::duplicate ||
          (!start.estimate_s && &start == &search_.candidates.front())) {
        const std::string message =
            fmt::format("the start ({}) does not work: {}", start.origin, start.reason);
        search_.candidates.clear();
        throw InputError(message);
      }
    }
    search_.start = ranking(search_).front();
  }

  /// The plain schedule is only a further parent here, so it may fail.
  void begin_with_own(const Schedule& own) {
    const std::vector<Offspring> first{{own, "the generator's own schedule"}, plain_start()};
    for (const Offspring& start : first) seen_.insert(schedule_text(start.schedule));
    try_out(first);
    const Candidate& start = search_.candidates.front();
    if (start.estimate_s) return;
    const std::string reason = start.reason;
    if (ranking(search_).empty()) {
      search_.candidates.clear();
      throw InputError("the generator's own schedule does not work: " + reason);
    }
    progress_.warning("the generator's own schedule does not work as a schedule file: " + reason);
    search_.start = ranking(search_).front();
  }

  void resume() {
    for (const Candidate& candidate : search_.candidates)
      seen_.insert(schedule_text(schedule_from_json(candidate.schedule)));
    evaluator_.reload_the_best();
  }

  /// Returns false if the budget is spent, or if no new schedule can be generated.
  bool next_generation() {
    const auto most = static_cast<std::size_t>(options_.candidates.value_or(1 << 30));
    if (elapsed_s() >= search_.budget_s || search_.candidates.size() >= most) return false;
    // A generation is large enough that few cores wait for the slowest compilation, and small
    // enough that the population is updated often.
    const double per_core =
        std::clamp((search_.budget_s - elapsed_s()) / typical_compile_s(), 1.0, 4.0);
    const std::size_t size = std::min({static_cast<std::size_t>(per_core) * usable_threads(),
                                       largest_generation, most - search_.candidates.size()});
    const bool seeding = search_.strategy == "random" ||
                         (options_.from.empty() && search_.candidates.size() < most / 4 &&
                          elapsed_s() < seeding_share * search_.budget_s);
    std::vector<Schedule> population;
    const std::vector<std::size_t> ranked = ranking(search_);
    for (const std::size_t index : ranked) {
      // Few children of a far slower schedule would catch up with one that a person has tuned.
      const bool is_far_behind = search_.is_against_own &&
                                 *search_.candidates[index].estimate_s >
                                     largest_lag * *search_.candidates[ranked.front()].estimate_s;
      if (population.size() < population_size && !is_far_behind)
        population.push_back(schedule_from_json(search_.candidates[index].schedule));
    }
    std::vector<Offspring> children;
    for (int tries = 0; children.size() < size && tries < most_tries_for_a_new_one; ++tries) {
      Offspring child = seeding ? operators_.fresh() : operators_.breed(population);
      child.schedule.wrappers = wrappers_;
      if (!seen_.insert(schedule_text(child.schedule)).second) continue;
      children.push_back(std::move(child));
      tries = 0;
    }
    try_out(children);
    return !children.empty();
  }

 private:
  [[nodiscard]] double elapsed_s() const { return earlier_s_ + elapsed_.seconds(); }

  [[nodiscard]] Offspring plain_start() const {
    return {{operators_.plain().stages, wrappers_}, "every stage stored whole"};
  }

  [[nodiscard]] Compiled compile_again(std::size_t index) const {
    return compiler_
        .compile({schedule_from_json(search_.candidates[index].schedule)}, index, compile_limit_s())
        .front();
  }

  /// Returns the longer of the compile times of the start and of the best candidate.
  [[nodiscard]] double typical_compile_s() const {
    const std::vector<std::size_t> ranked = ranking(search_);
    return ranked.empty() ? default_timeout_s
                          : std::max(search_.candidates[search_.start].compile_s,
                                     search_.candidates[ranked.front()].compile_s);
  }

  [[nodiscard]] double compile_limit_s() const {
    return options_.compile_timeout_s.value_or(10 + 3 * typical_compile_s());
  }

  /// Compiles all the children, and only then times them.
  void try_out(const std::vector<Offspring>& children) {
    std::vector<Schedule> batch(children.size());
    std::transform(children.begin(), children.end(), batch.begin(),
                   std::mem_fn(&Offspring::schedule));
    const std::vector<Compiled> compiled =
        compiler_.compile(batch, search_.candidates.size(), compile_limit_s());
    for (std::size_t index = 0; index < children.size(); ++index) {
      const auto& [outcome, seconds, module, code_hash] = compiled[index];
      Candidate candidate{.origin = children[index].origin,
                          .reason = outcome.reason,
                          .compile_s = seconds,
                          .code_hash = code_hash,
                          .schedule = schedule_to_json(batch[index])};
      const auto twin = std::find_if(
          search_.candidates.begin(), search_.candidates.end(),
          [&](const Candidate& other) { return other.code_hash == candidate.code_hash; });
      if (!outcome.ok()) {
        candidate.fate =
            outcome.status == Status::timeout ? Fate::compile_timeout : Fate::compile_failed;
      } else if (twin != search_.candidates.end()) {
        candidate.fate = twin->is_valid() ? Fate::duplicate : twin->fate;
        candidate.reason =
            fmt::format("the same code as candidate {}", twin - search_.candidates.begin());
      } else {
        evaluator_.evaluate(candidate, module);
      }
      // The module can be deleted, since a worker that has loaded it keeps it mapped.
      if (outcome.ok()) std::filesystem::remove_all(module.parent_path());
      search_.search_s = candidate.at_s = elapsed_s();
      search_.candidates.push_back(std::move(candidate));
    }
    if (elapsed_s() < next_line_s_ || ranking(search_).empty()) return;
    next_line_s_ = elapsed_s() + seconds_between_lines;
    progress_.status(
        fmt::format("[{:.0f} of {:g} s] {}, the best about {}", elapsed_s(), search_.budget_s,
                    counted(std::ssize(search_.candidates), "candidate"),
                    time_text(*search_.candidates[ranking(search_).front()].estimate_s)));
  }

  const TuneOptions& options_;
  Progress& progress_;
  const Compiler& compiler_;
  Search& search_;
  double earlier_s_;
  Stopwatch elapsed_;
  double next_line_s_ = 0;
  /// Every child gets these, since it may take a stage from any parent.
  std::vector<Wrapper> wrappers_;
  Outline outline_;
  GeneticOperators operators_;
  Evaluator evaluator_;
  std::set<std::string> seen_;
};

std::optional<Schedule> read_own_schedule(const Compiler& compiler, Progress& progress) {
  const OwnSchedule own = compiler.own_schedule();
  if (!own.omitted.empty())
    progress.warning(
        fmt::format("a schedule file cannot hold all of the generator's own schedule, so the start "
                    "may be slower than that. It lacks: {}",
                    fmt::join(own.omitted, "; ")));
  return own.schedule.is_null() ? std::nullopt : std::optional(schedule_from_json(own.schedule));
}

std::vector<Wrapper> wrappers_of(std::vector<Schedule> schedules, const Search& search) {
  for (const Candidate& candidate : search.candidates)
    schedules.push_back(schedule_from_json(candidate.schedule));
  std::vector<Wrapper> all;
  std::set<std::string> names;
  for (const Schedule& schedule : schedules) {
    std::copy_if(schedule.wrappers.begin(), schedule.wrappers.end(), std::back_inserter(all),
                 [&](const Wrapper& wrapper) { return names.insert(wrapper.name).second; });
  }
  return all;
}

}  // namespace

void evolve(const TuneOptions& options, const Subject& subject, const Compiler& compiler,
            const Outline& outline, const std::vector<Schedule>& starts, Search& search,
            const TuneCallbacks& callbacks) {
  const std::optional<Schedule> own = search.is_against_own && search.candidates.empty()
                                          ? read_own_schedule(compiler, callbacks.progress)
                                          : std::nullopt;
  Evolution evolution(options, subject, compiler, outline,
                      own ? own->wrappers : wrappers_of(starts, search), search,
                      callbacks.progress);
  if (own) {
    evolution.begin_with_own(*own);
  } else {
    search.candidates.empty() ? evolution.begin(starts) : evolution.resume();
  }
  do {
    callbacks.on_generation(search);
  } while (evolution.next_generation());
}

}  // namespace pixbench::tune
