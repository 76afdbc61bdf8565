#include "reports/result_text.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/text.h"
#include "harness/model/matching.h"

namespace pixbench {
namespace {

// If an empty kernel takes more than this share of a time, the case is too small for the GPU.
constexpr double noted_launch_share = 0.1;
// Page faults and cold caches make any first call slower, but not by this much.
constexpr double noted_first_call_factor = 3;
constexpr double noted_first_call_s = 0.05;
// A library's idle threads may spin for a moment.
constexpr double unnoted_extra_cpus = 0.25;

}  // namespace

MetricTexts metric_texts(const Result& result) {
  const Metrics metrics = metrics_of(result);
  const auto percent = [](double share) {
    return fmt::format("{:.{}f}%", share * 100, share < 0.0995 ? 1 : 0);
  };
  std::vector<std::string> notes;
  if (!result.checked()) notes.emplace_back("unchecked");
  if (result.outliers > 0) notes.push_back(fmt::format("{:.2g}% outliers", 100 * result.outliers));
  if (result.device_is_cpu) notes.emplace_back("CPU time");
  if (result.clock == "events" && !result.device_state.launch_gaps_hidden)
    notes.emplace_back("includes launch gaps");
  if (result.device && result.clock == "wall") notes.emplace_back("includes launch and wait");
  if (result.measured.allocates_output) notes.emplace_back("includes allocating its output");
  if (result.first_call_s > noted_first_call_factor * metrics.times.median + noted_first_call_s)
    notes.push_back("first call " + time_text(*result.first_call_s));
  if (result.threads_used && result.measured.cpus_used > *result.threads_used + unnoted_extra_cpus)
    notes.push_back(fmt::format("used {:.1f} CPUs, but was given {}", *result.measured.cpus_used,
                                *result.threads_used));
  if (const auto launch_s = result.device_state.launch_s;
      launch_s && *launch_s > noted_launch_share * metrics.times.best)
    notes.push_back(fmt::format("near the launch overhead of {}", time_text(*launch_s)));
  if (result.device_state.launch_gaps_hidden && result.device_state.enqueue_s > metrics.times.best)
    notes.push_back(
        fmt::format("the host takes {} to enqueue it", time_text(*result.device_state.enqueue_s)));
  for (const std::string& cause : result.device_state.throttling)
    notes.push_back("throttled: " + cause);
  if (result.throttled_s > 0) notes.emplace_back("throttled by the CPU quota");
  if (result.isa_asked && !result.isa && result.role != "reference" && !result.device)
    notes.emplace_back("not limited by --isa");
  if (std::ssize(result.measured.samples_s) < result.samples_asked)
    notes.push_back(fmt::format("slow: {} samples", result.measured.samples_s.size()));
  if (!result.job.per_rank.empty()) {
    double waiting_s = 0;
    for (const RankState& rank : result.job.per_rank)
      waiting_s = std::max(waiting_s, rank.waiting_s);
    notes.push_back(fmt::format("{} GP/s; a rank waits up to {}",
                                three_digits(metrics.megapixels_per_s / 1e3),
                                percent(waiting_s / metrics.times.best)));
  }
  if (result.measured.batch > 1)
    notes.push_back(
        fmt::format("batches of {}{}", result.measured.batch,
                    result.measured.call_check == CallCheck::batch ? ", each on one input" : ""));
  if (metrics.floor_share > 1.005) notes.emplace_back("under the measured floor");
  return {time_text(metrics.times.best),
          time_text(metrics.times.median),
          result.measured.samples_s.size() > 1 ? percent(metrics.times.spread()) : "",
          three_digits(metrics.megapixels_per_s),
          result.bytes > 0 ? three_digits(metrics.gigabytes_per_s) : "",
          metrics.gigaflops ? three_digits(*metrics.gigaflops) : "",
          metrics.floor_share ? percent(*metrics.floor_share) : "",
          metrics.with_transfers_s ? time_text(*metrics.with_transfers_s) : "",
          fmt::format("{}", fmt::join(notes, "; "))};
}

std::string peer_sentence(const PeerComparison& comparison) {
  const char* verdict = comparison.speed_up < 1 ? ": a loss" : "";
  return fmt::format("{} is {} times as fast as the best peer, {}{}",
                     without_algorithm(comparison.tuned->variant),
                     three_digits(comparison.speed_up), without_algorithm(comparison.peer->variant),
                     comparison.is_tie ? ": a tie" : verdict);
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

std::vector<std::string> missing_results(const Run& run) {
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
  for (const std::string& line : left_out_lines(run.left_out)) lines.push_back(line);
  return lines;
}

std::vector<std::string> left_out_lines(const LeftOut& left_out) {
  std::map<std::string, std::vector<std::string>> parts_by_reason;
  for (const auto& [part, reason] : left_out) parts_by_reason[reason].push_back(part);
  std::vector<std::string> lines;
  lines.reserve(parts_by_reason.size());
  for (const auto& [reason, parts] : parts_by_reason)
    lines.push_back(fmt::format("Not built ({}): {}", fmt::join(parts, ", "), reason));
  return lines;
}

}  // namespace pixbench
