#include "reports/html_report.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glib.h>

#include <pixbench/error.h>

#include "harness/base/files.h"
#include "harness/base/knob_text.h"
#include "harness/base/text.h"
#include "harness/model/environment.h"
#include "harness/model/matching.h"
#include "reports/case_chart.h"
#include "reports/environment_list.h"
#include "reports/rank_scaling.h"
#include "reports/result_text.h"
#include "reports/results_table.h"
#include "reports/sweep_plots.h"

namespace pixbench {
namespace {

/// Embeds only PNG files from the run's own thumbnails folder, so that a results file cannot pull
/// other files into the page.
PageList pictures(const std::filesystem::path& folder, const AlgorithmNotes& notes) {
  PageList list;
  for (const Thumbnail& thumbnail : notes.thumbnails) {
    try {
      const std::string png =
          read_file(folder / "thumbnails" / std::filesystem::path(thumbnail.file).filename());
      if (!png.starts_with("\x89PNG")) continue;
      const std::unique_ptr<char, decltype(&g_free)> text(
          g_base64_encode(reinterpret_cast<const guchar*>(png.data()), png.size()), g_free);
      list.emplace_back(PageObject{{"port", thumbnail.name}, {"png", text.get()}});
    } catch (const InputError&) {
      continue;
    }
  }
  return list;
}

PageList failures(const Run& run) {
  PageList list;
  for (const Result& result : run.results) {
    if (!result.outcome.failed()) continue;
    list.emplace_back(PageObject{{"variant", result.variant},
                                 {"status", outcome_word(result.outcome)},
                                 {"case", result.case_label},
                                 {"reason", printable(result.outcome.reason)},
                                 {"replay", if_any(result.replay)}});
  }
  return list;
}

/// Adds the case's comparisons with peers to `against_peers`.
PageObject winner(const CaseResults& each, std::vector<PeerComparison>& against_peers) {
  const Result& first = *each.results.front();
  PageObject row{{"case", each.label}, {"won", first.outcome.ok()}};
  if (!first.outcome.ok()) return row;
  const MetricTexts texts = metric_texts(first);
  row.insert({{"variant", without_algorithm(first.variant)},
              {"role", first.role},
              {"best", texts.best},
              {"floor_share", texts.floor_share}});
  if (first.device) {
    row["with_transfers"] = texts.with_transfers;
    const auto on_host =
        std::find_if(each.results.begin(), each.results.end(),
                     [](const Result* r) { return r->outcome.ok() && !r->device; });
    if (on_host != each.results.end()) row["best_on_host"] = metric_texts(**on_host).best;
  }
  row["on_cpu"] = first.device_is_cpu;
  const Standing standing = standing_of(each.results);
  PageList tied;
  for (const Result* leader : standing.leaders) {
    if (leader != &first)
      tied.emplace_back(
          PageObject{{"variant", without_algorithm(leader->variant)}, {"role", leader->role}});
  }
  if (tied.empty() && standing.next != nullptr) {
    row["speed_up"] = three_digits(best_s(*standing.next) / best_s(first)) + "×";
    row["second"] = without_algorithm(standing.next->variant);
  }
  PageList peers;
  for (const PeerComparison& comparison : standing.against_peers) {
    against_peers.push_back(comparison);
    peers.emplace_back(PageObject{{"ratio", three_digits(comparison.speed_up)},
                                  {"peer", without_algorithm(comparison.peer->variant)},
                                  {"sentence", peer_sentence(comparison)},
                                  {"peer_tie", comparison.is_tie},
                                  {"loss", !comparison.is_tie && comparison.speed_up < 1}});
  }
  row.insert({{"is_tie", !tied.empty()}, {"tied", tied}, {"peers", peers}});
  return row;
}

PageObject table_row(const Result& result) {
  PageObject row{{"case", without_algorithm(result.case_label)},
                 {"variant", without_algorithm(result.variant)},
                 {"ok", result.outcome.ok()},
                 {"failed", result.outcome.failed()},
                 {"status", outcome_word(result.outcome)},
                 {"reason", result.outcome.reason.substr(0, result.outcome.reason.find('\n'))}};
  if (!result.outcome.ok()) return row;
  const Metrics metrics = metrics_of(result);
  const MetricTexts texts = metric_texts(result);
  PageList cells;
  const auto add = [&](const std::string& text, std::optional<double> value) {
    cells.emplace_back(PageObject{
        {"text", text}, {"value", text.empty() ? "" : fmt::format("{}", value.value_or(0))}});
  };
  add(texts.best, metrics.times.best);
  add(texts.median, metrics.times.median);
  add(texts.spread, metrics.times.spread());
  add(texts.megapixels_per_s, metrics.megapixels_per_s);
  add(texts.gigabytes_per_s, metrics.gigabytes_per_s);
  add(texts.gigaflops, metrics.gigaflops);
  add(texts.floor_share, metrics.floor_share);
  add(fmt::format("{:.2g}", result.max_error), result.max_error);
  std::vector<std::string> notes{
      result.device_name,
      texts.with_transfers.empty() ? "" : "with transfers " + texts.with_transfers,
      result.device_state.core_mhz ? fmt::format("{} MHz", *result.device_state.core_mhz) : "",
      result.isa.value_or(""),
      knobs_text(result.measured.knobs),
      result.threads_used ? counted(*result.threads_used, "thread") : "",
      result.cache == "warm" ? "" : result.cache + " cache",
      result.conversion,
      texts.note};
  for (const auto& [name, value] : result.measured.counters)
    notes.push_back(
        name + " " +
        (std::abs(value) < 1000 ? fmt::format("{:.4g}", value) : fmt::format("{:.0f}", value)));
  std::erase(notes, "");
  row.insert({{"cells", cells}, {"notes", fmt::format("{}", fmt::join(notes, "; "))}});
  return row;
}

PageObject algorithm_section(const StoredRun& stored, const std::string& id,
                             const std::vector<CaseResults>& cases) {
  const std::string& name = cases.front().algorithm;
  const auto found = stored.run.algorithms.find(name);
  const AlgorithmNotes notes =
      found == stored.run.algorithms.end() ? AlgorithmNotes{} : found->second;
  std::map<std::string, const Result*> variants;
  PageList rows;
  for (const CaseResults& each : cases) {
    for (const Result* result : each.results) {
      variants.emplace(result->variant, result);
      rows.emplace_back(table_row(*result));
    }
  }
  PageList ideas;
  for (const auto& [variant, result] : variants) {
    ideas.emplace_back(PageObject{
        {"variant", without_algorithm(variant)}, {"role", result->role}, {"idea", result->idea}});
  }
  PageList counters;
  for (const auto& [counter, meaning] : notes.counters)
    counters.emplace_back(PageObject{{"counter", counter}, {"meaning", meaning}});
  const PageList shown = pictures(stored.folder, notes);
  return {{"id", id},
          {"name", name},
          {"summary", notes.summary},
          {"check", if_any(notes.check)},
          {"pictures", shown},
          {"pictured_case", if_any(shown.empty() ? "" : notes.pictured_case)},
          {"ideas", ideas},
          {"sweeps", sweep_plots(cases)},
          {"scalings", rank_scalings(cases)},
          {"jobs", rank_times(cases)},
          {"counters", counters},
          {"chart", case_chart(cases)},
          {"rows", rows}};
}

PageObject unchecked_section(const Run& run) {
  PageList rows;
  for (const Result& result : run.results) {
    PageObject row{{"name", result.variant},
                   {"ok", result.outcome.ok()},
                   {"failed", result.outcome.failed()},
                   {"reason", result.outcome.reason}};
    if (result.outcome.ok()) {
      const Summary times = summarise(result.measured.samples_s);
      row.insert({{"best", time_text(times.best)},
                  {"best_s", fmt::format("{}", times.best)},
                  {"median", time_text(times.median)},
                  {"median_s", fmt::format("{}", times.median)},
                  {"samples", std::to_string(result.measured.samples_s.size())}});
    }
    rows.emplace_back(row);
  }
  return {{"unchecked", true},
          {"started", run.started},
          {"warnings", text_list(run.warnings)},
          {"rows", rows},
          {"environment", environment_list(environment_of(run))}};
}

/// Returns text such as "Against the best peer, a tuned variant wins 12, ties 1 and loses 0 of 13."
std::string standing_sentence(const std::vector<PeerComparison>& against_peers) {
  const auto all = std::ssize(against_peers);
  int ties = 0;
  int losses = 0;
  for (const PeerComparison& comparison : against_peers) {
    ties += comparison.is_tie ? 1 : 0;
    losses += !comparison.is_tie && comparison.speed_up < 1 ? 1 : 0;
  }
  if (all == 0) return "";
  return fmt::format("Against the best peer, a tuned variant wins {}, ties {} and loses {} of {}.",
                     all - ties - losses, ties, losses, counted(all, "case"));
}

PageObject run_section(const StoredRun& stored, std::size_t index) {
  const Run& run = stored.run;
  std::map<std::string, std::vector<CaseResults>> by_algorithm;
  PageList winners;
  std::vector<PeerComparison> against_peers;
  for (const CaseResults& each : by_case(run)) {
    by_algorithm[each.algorithm].push_back(each);
    winners.emplace_back(winner(each, against_peers));
  }
  PageList algorithms;
  for (const auto& [name, cases] : by_algorithm) {
    algorithms.emplace_back(algorithm_section(
        stored, index == 0 ? name : fmt::format("{}-{}", name, index + 1), cases));
  }
  const std::vector<std::string> missing = missing_results(run);
  const PageList failed = failures(run);
  const bool any_ok = std::any_of(run.results.begin(), run.results.end(),
                                  [](const Result& r) { return r.outcome.ok(); });
  std::string headline = any_ok ? "Every timed result passed its check" : "Nothing was timed";
  if (any_ok && !run.checked) headline = "Some results are unchecked, since they have no reference";
  if (!failed.empty()) headline = counted(std::ssize(failed), "result") + " failed";
  if (!run.complete) headline += ", and the run is incomplete";
  return {{"cpu", run.machine.cpu},
          {"cores", counted(run.machine.cores, "core")},
          {"started", run.started},
          {"commit", if_any(run.source.commit.value_or("").substr(0, 10))},
          {"tone",
           !failed.empty() ? "bad" : (any_ok && run.complete && run.checked ? "good" : "doubt")},
          {"headline", headline},
          {"counts", outcome_counts(run)},
          {"failures", failed},
          {"standing", if_any(standing_sentence(against_peers))},
          {"warnings", text_list(run.warnings)},
          {"has_missing", !missing.empty()},
          {"missing", text_list(missing)},
          {"winners", winners},
          {"algorithms", algorithms},
          {"environment", environment_list(environment_of(run))}};
}

}  // namespace

std::string html_report(const std::vector<StoredRun>& runs) {
  PageList sections;
  for (const StoredRun& stored : runs)
    sections.emplace_back(stored.run.imported() ? unchecked_section(stored.run)
                                                : run_section(stored, sections.size()));
  return render_page("report.html", {{"runs", sections}});
}

}  // namespace pixbench
