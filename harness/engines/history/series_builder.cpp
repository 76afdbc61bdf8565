#include "harness/engines/history/series_builder.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_map>

#include <fmt/format.h>

#include "harness/base/hash.h"
#include "harness/base/knob_text.h"
#include "harness/model/environment.h"
#include "harness/model/matching.h"

namespace pixbench {
namespace {

class SeriesBuilder {
 public:
  SeriesBuilder(const StoreContent& content, History& history)
      : content_(content), history_(history) {
    // The first build is a placeholder for any worker that a file does not describe.
    history.builds.emplace_back();
  }

  void build() {
    for (std::size_t entry = 0; entry < history_.entries.size(); ++entry) find_forms(entry);
    make_series();
    find_homes();
    for (std::size_t entry = 0; entry < history_.entries.size(); ++entry) add_observations(entry);
    std::erase_if(history_.series, [](const Series& series) {
      return !series.was_timed() && series.failures.empty();
    });
    const auto rank = [](const Series& series) {
      return std::make_tuple(
          std::cref(series.subject.variant), std::cref(series.subject.case_label),
          series.points.empty() ? 0 : series.points.front().entry, std::cref(series.id));
    };
    std::sort(history_.series.begin(), history_.series.end(),
              [&](const Series& a, const Series& b) { return rank(a) < rank(b); });
  }

 private:
  using Kind = Observation::Kind;

  /// One exact description of a variant and case, in one place.
  struct Form {
    Result subject;
    /// This is the number that the matcher gave it.
    std::size_t match = 0;
    std::size_t last_entry = 0;
    bool was_timed = false;
    std::size_t series = 0;
  };

  /// Returns the subjects of a run that keep an old name, because the run has the new name too.
  std::set<std::uint32_t> reused_names_in(std::size_t entry) {
    std::set<std::uint32_t> reused;
    const Digest& digest = content_.digests[entry];
    if (content_.annotations.renames.empty() || history_.entries[entry].is_gate) return reused;
    std::set<std::string_view> present;
    for (const Observation& seen : digest.observations) {
      const auto [known, is_new] = names_.try_emplace(seen.subject);
      auto& [own, current] = known->second;
      if (is_new) {
        own = subject_of(content_.texts[seen.subject]).variant;
        current = content_.annotations.current_name(own);
      }
      present.insert(own);
    }
    for (const Observation& seen : digest.observations) {
      const auto& [own, current] = names_[seen.subject];
      if (own != current && present.contains(current)) reused.insert(seen.subject);
    }
    return reused;
  }

  static std::uint64_t form_key(const HistoryEntry& entry, const Observation& seen,
                                bool keeps_name) {
    return ((2 * std::uint64_t{entry.place} + (keeps_name ? 1 : 0)) << 32U) | seen.subject;
  }

  [[nodiscard]] const Run& run_of(std::size_t entry) const {
    return metadata_of(content_.digests[entry].heading);
  }

  Form form_of(const std::string& place, const Observation& seen, bool keeps_name) {
    Result subject = subject_of(content_.texts[seen.subject]);
    if (!keeps_name) subject.variant = content_.annotations.current_name(subject.variant);
    // A tuning file changes a time without any commit, so its results are a series of their own.
    KnobValues tuned = subject.knobs_given;
    std::erase_if(tuned,
                  [&](const auto& knob) { return subject.knobs_asked.contains(knob.first); });
    const std::string tuning = tuned.empty() ? "" : " tuned to " + knobs_text(tuned);
    const std::size_t match =
        matcher_.add(fmt::format("{}\n{}{}\n{}{}", place, subject.variant, tuning,
                                 pixels_key(subject), execution_key(subject)),
                     subject);
    subject.case_label += tuning;
    return {std::move(subject), match};
  }

  void find_forms(std::size_t index) {
    HistoryEntry& entry = history_.entries[index];
    const Run& run = run_of(index);
    const std::string place = fmt::format("{}\n{}\n{}\n{}", run.machine.id, run.machine.cpu,
                                          run.machine.name.value_or(""), entry.branch);
    entry.place = places_.emplace(place, places_.size()).first->second;
    if (run.source.url) history_.url = *run.source.url;
    const std::set<std::uint32_t> reused = reused_names_in(index);
    for (const Observation& seen : content_.digests[index].observations) {
      const bool keeps_name = reused.contains(seen.subject);
      const auto [known, is_new] =
          form_numbers_.try_emplace(form_key(entry, seen, keeps_name), forms_.size());
      if (is_new) forms_.push_back(form_of(place, seen, keeps_name));
      Form& form = forms_[known->second];
      form.last_entry = index;
      form.was_timed |= seen.kind == Kind::timed || seen.kind == Kind::compared;
    }
  }

  void make_series() {
    const std::vector<std::string> classes = matcher_.classes();
    std::map<std::string, std::size_t> numbers;
    // Every commit can run the form with the fewest parameters, so that one names the series.
    const auto rank = [&](const Form& form) {
      return std::tuple(form.was_timed, -std::ssize(form.subject.params),
                        !history_.entries[form.last_entry].is_gate, form.last_entry);
    };
    for (Form& form : forms_) {
      form.series = numbers.emplace(classes[form.match], numbers.size()).first->second;
      if (form.series == naming_forms_.size()) naming_forms_.push_back(&form);
      if (rank(form) > rank(*naming_forms_[form.series])) naming_forms_[form.series] = &form;
    }
    for (const Form* form : naming_forms_) {
      const Run& run = run_of(form->last_entry);
      const HistoryEntry& entry = history_.entries[form->last_entry];
      history_.series.push_back({.id = hash_text(classes[form->match]).substr(0, 12),
                                 .subject = form->subject,
                                 .seed = run.seed,
                                 .checked = !run.imported() && form->subject.checked(),
                                 .machine = run.machine,
                                 .branch = entry.branch,
                                 .place = entry.place});
    }
  }

  /// A variant that fails early reports neither its input's hash nor its machines. Its outcomes
  /// belong to a series of the same name that got further.
  void find_homes() {
    const auto name_of = [](const Series& series) {
      const Result& subject = series.subject;
      return std::tuple(series.place, subject.variant, subject.case_label, subject.revision,
                        subject.cache);
    };
    const std::vector<Series>& all = history_.series;
    std::map<decltype(name_of(all.front())), std::vector<std::size_t>> namesakes;
    for (std::size_t i = 0; i < all.size(); ++i) namesakes[name_of(all[i])].push_back(i);
    homes_.resize(all.size());
    last_seen_.resize(all.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (naming_forms_[i]->was_timed) continue;
      const std::string& hash = all[i].subject.input_hash;
      for (const std::size_t other : namesakes[name_of(all[i])]) {
        const std::string& other_hash = all[other].subject.input_hash;
        if (naming_forms_[other]->was_timed ? hash.empty() || hash == other_hash
                                            : hash.empty() && !other_hash.empty())
          homes_[i].push_back(other);
      }
    }
  }

  /// Of several homes, it takes the one that ran last, or else the one that will run first.
  [[nodiscard]] std::size_t home_of(std::size_t series) const {
    const std::vector<std::size_t>& homes = homes_[series];
    if (homes.empty()) return series;
    return *std::max_element(homes.begin(), homes.end(), [&](std::size_t a, std::size_t b) {
      return last_seen_[a] < last_seen_[b];
    });
  }

  void add_observations(std::size_t entry) {
    std::map<std::string, std::uint32_t> build_of_worker;
    for (const auto& [name, build] : run_of(entry).workers) {
      const auto [known, is_new] =
          build_numbers_.emplace(build_text(build), history_.builds.size());
      if (is_new) history_.builds.push_back(build);
      build_of_worker[name] = known->second;
    }
    const std::set<std::uint32_t> reused = reused_names_in(entry);
    for (const Observation& seen : content_.digests[entry].observations) {
      const Form& form = forms_[form_numbers_.at(
          form_key(history_.entries[entry], seen, reused.contains(seen.subject)))];
      const std::size_t index = home_of(form.series);
      if (seen.kind <= Kind::failed) {
        last_seen_[index] = entry;
        history_.series[index].skip.reset();
        history_.series[index].retired = false;
      } else if (last_seen_[index] == entry) {
        continue;
      }
      add(seen, entry, build_of_worker[form.subject.worker], history_.series[index]);
    }
  }

  void add(const Observation& seen, std::size_t entry, std::uint32_t build, Series& series) const {
    const auto lapse = [&] {
      return Lapse{entry, content_.texts[seen.reason], content_.texts[seen.replay]};
    };
    switch (seen.kind) {
      case Kind::timed:
        // Two cases of one run may have the same pixels.
        if (!series.points.empty() && series.points.back().entry == entry) {
          series.points.back().best_s = std::min(series.points.back().best_s, seen.value);
        } else {
          series.points.push_back({entry, seen.value, seen.second_value, build,
                                   static_cast<TimingMethod>(seen.method)});
        }
        break;
      case Kind::compared:
        if (series.links.empty() || series.links.back().entry != entry)
          series.links.push_back(
              {entry, seen.value, seen.second_value, seen.accepted, seen.has_pairs});
        [[fallthrough]];
      case Kind::passed:
        series.passes.push_back(entry);
        break;
      case Kind::failed:
        if (series.failures.empty() || series.failures.back().entry != entry)
          series.failures.push_back(lapse());
        break;
      case Kind::withdrawn:
        series.retired = true;
        [[fallthrough]];
      case Kind::skipped:
        if (!series.skip) series.skip = lapse();
    }
  }

  const StoreContent& content_;
  History& history_;
  std::map<std::string, std::size_t> places_;
  std::map<std::string, std::uint32_t> build_numbers_;
  /// The variant of each subject, and what it is called now.
  std::unordered_map<std::uint32_t, std::pair<std::string, std::string>> names_;
  Matcher matcher_;
  std::vector<Form> forms_;
  std::unordered_map<std::uint64_t, std::size_t> form_numbers_;
  /// These have an element for each series.
  std::vector<const Form*> naming_forms_;
  std::vector<std::vector<std::size_t>> homes_;
  std::vector<std::optional<std::size_t>> last_seen_;
};

}  // namespace

void gather_series(const StoreContent& content, History& history) {
  SeriesBuilder(content, history).build();
}

}  // namespace pixbench
