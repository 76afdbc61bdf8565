#include "harness/model/store/digest.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "harness/base/hash.h"
#include "harness/base/text.h"
#include "harness/model/metrics.h"
#include "harness/model/run_json.h"
#include "harness/stats/paired.h"

namespace pixbench {
namespace {

using ObservationKind = Observation::Kind;

/// Returns half the width of the log ratio's 95% interval, which is narrower than the interval that
/// decided the verdict.
double margin_of(const Verdict& verdict) {
  if (verdict.standard_error >= 0 && verdict.pairs.size() > 1)
    return Estimate{0, *verdict.standard_error, trimmed_freedom(verdict.pairs.size())}.margin(
        0.025);
  return std::abs(std::log(verdict.interval->back() / verdict.interval->front())) / 2;
}

std::uint32_t subject_number(const Result& result, TextPool& pool) {
  Json subject = subject_to_json(result);
  // This is the only measured value that tells series apart.
  if (const auto machines = result.measured.counters.find("machines");
      result.ranks && machines != result.measured.counters.end())
    subject["machines"] = machines->second;
  return pool.number_of(json_text(subject));
}

Observation observe(const Result& result, TextPool& pool) {
  Observation seen{.subject = subject_number(result, pool)};
  const Outcome& outcome = result.outcome;
  if (outcome.ok()) {
    seen.kind = ObservationKind::timed;
    seen.method = static_cast<std::uint8_t>(result.measured.timing_method);
    seen.value = best_s(result);
    seen.second_value = result.floor_s.value_or(0);
    return seen;
  }
  seen.kind = outcome.declined ? ObservationKind::withdrawn : ObservationKind::skipped;
  if (outcome.failed()) seen.kind = ObservationKind::failed;
  seen.reason = pool.number_of(printable(outcome_word(outcome) + ": " + outcome.reason));
  seen.replay = pool.number_of(printable(result.replay));
  return seen;
}

void observe(const Verdict& verdict, bool links, TextPool& pool, std::vector<Observation>& all) {
  if (verdict.base_variant != verdict.subject.variant || !verdict.candidate_knobs.empty()) return;
  // A gate that ran out of time before this case says nothing of it.
  if (verdict.kind == VerdictKind::inconclusive && !verdict.ratio) return;
  Observation& seen = all.emplace_back(Observation{subject_number(verdict.subject, pool)});
  if (verdict.kind == VerdictKind::failed) {
    seen.kind = ObservationKind::failed;
    seen.replay = pool.number_of(printable(verdict.rerun));
  } else if (verdict.kind == VerdictKind::removed) {
    seen.kind = ObservationKind::withdrawn;
  } else if (verdict.kind == VerdictKind::skipped) {
    seen.kind = ObservationKind::skipped;
  } else if (verdict.ratio) {
    if (links) seen.kind = ObservationKind::compared;
    seen.accepted = verdict.kind == VerdictKind::accepted || verdict.slowdown_accepted;
    seen.has_pairs = !verdict.pairs.empty();
    seen.value = std::log(*verdict.ratio);
    seen.second_value = margin_of(verdict);
  }
  if (seen.kind >= ObservationKind::failed)
    seen.reason =
        pool.number_of(printable(verdict_name(verdict.kind) + " in a gate: " + verdict.reason));
}

std::string measurement_text(const Result& subject, std::string_view outcome,
                             const std::vector<double>& figures) {
  std::string text = fmt::format("{}\n{}\n{}\n", subject.variant, subject.case_label, outcome);
  return text.append(reinterpret_cast<const char*>(figures.data()),
                     figures.size() * sizeof(double));
}

}  // namespace

std::uint32_t TextPool::number_of(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = numbers_.find(text); known != numbers_.end()) return known->second;
  const auto number = static_cast<std::uint32_t>(texts_.size());
  numbers_.emplace(texts_.emplace_back(text), number);
  return number;
}

Digest digest_of(Record record, TextPool& pool) {
  Digest digest;
  std::vector<std::string> parts;
  Gate* gate = std::get_if<Gate>(&record);
  Run& run = gate != nullptr ? gate->metadata : std::get<Run>(record);
  for (const Result& result : std::exchange(run.results, {})) {
    digest.observations.push_back(observe(result, pool));
    parts.push_back(
        measurement_text(result, status_name(result.outcome.status), result.measured.samples_s));
  }
  if (gate != nullptr) {
    parts.push_back("against " + gate->base_source.commit.value_or(""));
    for (const Verdict& verdict : std::exchange(gate->verdicts, {})) {
      if (!gate->traffic) observe(verdict, links_two_commits(*gate), pool, digest.observations);
      parts.push_back(measurement_text(verdict.subject, verdict_name(verdict.kind),
                                       {verdict.ratio.value_or(0)}));
    }
  }
  std::sort(parts.begin(), parts.end());
  std::string measured = run.started + "\n" + run.machine.id;
  for (const std::string& part : parts) measured += part;
  digest.identity = hash_text(measured);
  run.machine.roofs.clear();
  for (auto& [name, notes] : run.algorithms) notes = {};
  digest.heading = std::move(record);
  return digest;
}

Result subject_of(const std::string& text) {
  const Json in = parse_json(text);
  Result subject = subject_from_json(in);
  if (in.value("machines", Json()).is_number())
    subject.measured.counters["machines"] = in["machines"].get<double>();
  return subject;
}

bool links_two_commits(const Gate& gate) {
  const auto is_commit = [](const Source& source) {
    return !source.commit.value_or("").empty() && !source.dirty;
  };
  return is_commit(gate.base_source) && is_commit(gate.metadata.source) &&
         gate.base_source.commit != gate.metadata.source.commit;
}

bool resumes(const Digest& later, const Digest& earlier) {
  const Run* part = std::get_if<Run>(&earlier.heading);
  const Run* whole = std::get_if<Run>(&later.heading);
  if (part == nullptr || whole == nullptr || part->complete || part->started != whole->started ||
      part->machine.id != whole->machine.id ||
      (!whole->complete && later.observations.size() <= earlier.observations.size()))
    return false;
  // A resumed run keeps its start and its finished cases, but may repeat the one that was cut.
  std::set<std::tuple<std::uint32_t, ObservationKind, double>> kept;
  for (const Observation& each : later.observations)
    kept.emplace(each.subject, each.kind, each.value);
  std::size_t shared = 0;
  for (const Observation& each : earlier.observations) {
    if (!kept.contains({each.subject, each.kind, each.value})) continue;
    if (each.kind == ObservationKind::timed) return true;
    ++shared;
  }
  return shared > 0 && shared == earlier.observations.size();
}

bool is_better_copy(const Digest& a, const Digest& b) {
  const auto rank = [](const Digest& digest) {
    const Run& run = metadata_of(digest.heading);
    const Source& source = run.source;
    return std::tuple(run.complete, digest.observations.size(), digest.overrides,
                      !source.commit.value_or("").empty(), source.commit_time.has_value(),
                      !source.branch.value_or("").empty(), run.machine.name.has_value(),
                      source.parents.size());
  };
  return rank(a) > rank(b);
}

}  // namespace pixbench
