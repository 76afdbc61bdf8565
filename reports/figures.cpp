#include "reports/figures.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "reports/text.h"

namespace pixbench {

Figures figures_of(const Result& result) {
  Figures figures{summarise(result.samples_s)};
  const double best = figures.times.best;
  figures.megapixels_per_s = result.pixels() / best / 1e6;
  figures.gigabytes_per_s = static_cast<double>(result.bytes) / best / 1e9;
  if (result.operations > 0) figures.gigaflops = result.operations / best / 1e9;
  if (result.floor_s) figures.floor_share = *result.floor_s / best;
  if (result.device)
    figures.with_transfers_s = best + result.device_state.upload_s + result.device_state.download_s;
  return figures;
}

double best_s(const Result& result) {
  return *std::min_element(result.samples_s.begin(), result.samples_s.end());
}

FigureTexts figure_texts(const Result& result) {
  const Figures figures = figures_of(result);
  const auto percent = [](double share) {
    return fmt::format("{:.{}f}%", share * 100, share < 0.0995 ? 1 : 0);
  };
  std::vector<std::string> notes;
  if (result.device_is_cpu) notes.emplace_back("CPU time");
  if (result.clock == "events" && !result.device_state.launch_gaps_hidden)
    notes.emplace_back("includes launch gaps");
  for (const std::string& cause : result.device_state.throttling)
    notes.push_back("throttled: " + cause);
  if (result.throttled_s > 0) notes.emplace_back("throttled by the CPU quota");
  if (result.isa_asked && !result.isa && result.role != "reference" && !result.device)
    notes.emplace_back("not limited by --isa");
  if (std::ssize(result.samples_s) < result.samples_asked)
    notes.push_back(fmt::format("slow: {} samples", result.samples_s.size()));
  if (!result.job.per_rank.empty()) {
    double waiting_s = 0;
    for (const RankState& rank : result.job.per_rank)
      waiting_s = std::max(waiting_s, rank.waiting_s);
    notes.push_back(fmt::format("{} GP/s; a rank waits up to {}",
                                three_digits(figures.megapixels_per_s / 1e3),
                                percent(waiting_s / figures.times.best)));
  }
  if (result.batch > 1) notes.push_back(fmt::format("batches of {}", result.batch));
  if (figures.floor_share > 1.005) notes.emplace_back("under the measured floor");
  return {time_text(figures.times.best),
          time_text(figures.times.median),
          result.samples_s.size() > 1 ? percent(figures.times.spread()) : "",
          three_digits(figures.megapixels_per_s),
          result.bytes > 0 ? three_digits(figures.gigabytes_per_s) : "",
          figures.gigaflops ? three_digits(*figures.gigaflops) : "",
          figures.floor_share ? percent(*figures.floor_share) : "",
          figures.with_transfers_s ? time_text(*figures.with_transfers_s) : "",
          fmt::format("{}", fmt::join(notes, "; "))};
}

std::vector<CaseResults> by_case(const Run& run) {
  std::vector<CaseResults> cases;
  std::map<std::string, std::size_t> index_of;
  for (const Result& result : run.results) {
    const auto [entry, is_new] = index_of.emplace(result.case_label, cases.size());
    if (is_new) cases.push_back({result.case_label, result.algorithm});
    cases[entry->second].results.push_back(&result);
  }
  const auto rank = [](const Result* result) {
    return std::pair(result->outcome.status, result->outcome.ok() ? best_s(*result) : 0);
  };
  for (CaseResults& each : cases) {
    std::stable_sort(each.results.begin(), each.results.end(),
                     [&](const Result* a, const Result* b) { return rank(a) < rank(b); });
  }
  return cases;
}

std::vector<std::string> forced_skips(const Run& run) {
  std::map<std::string, std::pair<int, std::set<std::string>>> by_reason;
  for (const Result& result : run.results) {
    if (result.outcome.status != Status::skipped || result.outcome.declined) continue;
    auto& [count, backends] = by_reason[result.outcome.reason];
    ++count;
    const std::string name = without_algorithm(result.variant);
    backends.insert(name.substr(0, name.find('/')));
  }
  std::vector<std::string> lines;
  lines.reserve(by_reason.size());
  for (const auto& [reason, hit] : by_reason) {
    lines.push_back(fmt::format("{} skipped ({}): {}", counted(hit.first, "result"),
                                fmt::join(hit.second, ", "), reason));
  }
  return lines;
}

std::string build_text(const Build& build) {
  std::string text = build.compiler.empty() ? "an unnamed compiler" : build.compiler;
  if (!build.flags.empty()) text += ", " + build.flags;
  for (const auto& [library, version] : build.libraries)
    text += fmt::format("; {} {}", library, version);
  return text;
}

std::string outcome_word(const Outcome& outcome) {
  return outcome.declined ? "declined" : std::string(status_name(outcome.status));
}

std::string without_algorithm(const std::string& name) { return name.substr(name.find('/') + 1); }

}  // namespace pixbench
