#include "harness/engines/tune/knob_search.h"

#include <set>

#include <fmt/format.h>

#include "harness/base/knob_text.h"
#include "harness/base/stopwatch.h"
#include "harness/base/text.h"
#include "harness/cases/knobs.h"
#include "harness/engines/tune/evaluator.h"

namespace pixbench::tune {
namespace {

class KnobSearch {
 public:
  KnobSearch(const TuneOptions& options, const Subject& subject, Search& search,
             const TuneCallbacks& callbacks)
      : options_(options),
        subject_(subject),
        search_(search),
        callbacks_(callbacks),
        earlier_s_(search.search_s),
        open_(subject.like.knobs),
        evaluator_(subject, search) {
    std::erase_if(open_,
                  [&](const Knob& knob) { return subject.the_case.knobs.contains(knob.name); });
    if (open_.empty()) throw InputError("--knob sets every knob, so nothing is left to search");
  }

  void begin() {
    Candidate start{.origin = "the defaults"};
    evaluator_.evaluate(start);
    if (!start.estimate_s) throw InputError("the defaults do not work: " + start.reason);
    // The start gets a value for every knob that it read, so that no trial can change it later.
    start.knobs = evaluator_.knobs_of_the_best();
    start.knobs.insert(subject_.the_case.knobs.begin(), subject_.the_case.knobs.end());
    search_only(start.knobs);
    add(std::move(start));
  }

  void resume() {
    for (const Candidate& candidate : search_.candidates) seen_.insert(candidate.knobs);
    search_only(search_.candidates.front().knobs);
    evaluator_.reload_the_best();
  }

  void change_one_knob_at_a_time() {
    for (std::size_t tried = 0; tried != seen_.size();) {
      tried = seen_.size();
      for (const Knob& knob : open_) {
        for (const std::string& value : knob.values)
          try_out({{knob.name, value}}, "one knob of the best changed");
      }
    }
  }

  void try_the_rest() {
    const KnobValues first = nth_combination(open_, 0);
    std::size_t number = 0;
    do {
      try_out(nth_combination(open_, number), "a remaining combination");
    } while (has_budget() && nth_combination(open_, ++number) != first);
  }

 private:
  /// A knob that this case does not read would get an arbitrary value, which other cases do read.
  void search_only(const KnobValues& read) {
    std::erase_if(open_, [&](const Knob& knob) { return !read.contains(knob.name); });
    if (open_.empty()) throw InputError("the variant reads no knob on this case that is not set");
  }

  [[nodiscard]] double elapsed_s() const { return earlier_s_ + elapsed_.seconds(); }

  [[nodiscard]] bool has_budget() const {
    return elapsed_s() < search_.budget_s &&
           std::ssize(search_.candidates) < options_.candidates.value_or(1 << 30);
  }

  /// Knobs that `changes` leaves out have the best candidate's values.
  void try_out(KnobValues changes, const char* origin) {
    const KnobValues& best = search_.candidates[ranking(search_).front()].knobs;
    changes.insert(best.begin(), best.end());
    if (seen_.contains(changes) || !has_budget()) return;
    Candidate candidate{.origin = origin, .knobs = std::move(changes)};
    evaluator_.evaluate(candidate);
    add(std::move(candidate));
  }

  void add(Candidate candidate) {
    seen_.insert(candidate.knobs);
    search_.search_s = candidate.at_s = elapsed_s();
    if (candidate.fate == Fate::best)
      callbacks_.progress.status(fmt::format("The best so far is {}, at about {}",
                                             knobs_text(candidate.knobs),
                                             time_text(candidate.estimate_s.value())));
    search_.candidates.push_back(std::move(candidate));
    callbacks_.on_generation(search_);
  }

  const TuneOptions& options_;
  const Subject& subject_;
  Search& search_;
  const TuneCallbacks& callbacks_;
  double earlier_s_;
  Stopwatch elapsed_;
  std::vector<Knob> open_;
  std::set<KnobValues> seen_;
  Evaluator evaluator_;
};

}  // namespace

void try_knob_values(const TuneOptions& options, const Subject& subject, Search& search,
                     const TuneCallbacks& callbacks) {
  KnobSearch knobs(options, subject, search, callbacks);
  search.candidates.empty() ? knobs.begin() : knobs.resume();
  knobs.change_one_knob_at_a_time();
  knobs.try_the_rest();
}

}  // namespace pixbench::tune
