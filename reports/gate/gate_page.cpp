#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/model/environment.h"
#include "harness/model/matching.h"
#include "reports/environment_list.h"
#include "reports/gate/gate_reports.h"
#include "reports/gate/gate_text.h"
#include "reports/profile/explanation_text.h"

namespace pixbench {
namespace {

// More banners would push the chart off the screen. The table lists every verdict.
constexpr std::size_t most_banners = 4;

/// This axis is linear within a few percent and logarithmic beyond, so that a tenfold slowdown
/// leaves the thresholds readable.
class RatioAxis {
 public:
  explicit RatioAxis(const Gate& gate) {
    for (const Verdict& each : gate.verdicts) {
      if (each.ratio)
        end_ = std::max(
            {end_, 1.15 * std::abs(stretch(*each.ratio)), 1.3 * stretch(1 + each.threshold)});
    }
  }

  /// Returns the ratio's position, in percent of the chart's width.
  [[nodiscard]] double place(double ratio) const {
    return 50 + 50 * std::clamp(stretch(ratio) / end_, -1.0, 1.0);
  }

  [[nodiscard]] PageList ticks() const {
    constexpr double least_gap = 8;
    PageList ticks{PageObject{{"at", "50"}, {"text", "0"}}};
    for (const auto& side : {std::vector{1.02, 1.05, 1.1, 1.25, 1.5, 2.0, 10.0},
                             std::vector{0.98, 0.95, 0.9, 0.75, 0.5, 0.1}}) {
      double last = 50;
      for (const double ratio : side) {
        if (std::abs(place(ratio) - last) < least_gap || std::abs(place(ratio) - 50) > 48) continue;
        last = place(ratio);
        ticks.emplace_back(PageObject{{"at", three_digits(last)},
                                      {"text", fmt::format("{:+.0f}%", 100 * (ratio - 1))}});
      }
    }
    return ticks;
  }

 private:
  static double stretch(double ratio) { return std::asinh(std::log(ratio) / 0.03); }

  double end_ = stretch(1.12);
};

std::string verdict_class(const Gate& gate, const Verdict& verdict) {
  if (gate.is_stopped_by(verdict)) return "bad";
  if (verdict.kind == VerdictKind::faster || verdict.kind == VerdictKind::shrank) return "good";
  return verdict.kind <= VerdictKind::inconclusive ? "doubt" : "calm";
}

PageObject row_of(const Gate& gate, const Verdict& verdict, const RatioAxis& axis) {
  const Result& subject = verdict.subject;
  PageObject row{{"variant", subject.variant},
                 {"case", without_algorithm(subject.case_label)},
                 {"verdict", verdict_name(verdict.kind)},
                 {"tone", verdict_class(gate, verdict)},
                 {"sentence", sentence(verdict)},
                 {"details", if_any(details(verdict))},
                 {"rerun", if_any(verdict.rerun)},
                 {"uncalibrated", !verdict.calibrated}};
  if (const auto lines = explanation_lines(verdict.explanation, verdict.unexplained);
      !lines.empty())
    row["why"] = lines.front();
  if (!verdict.ratio) return row;
  const auto at = [&](double ratio) { return fmt::format("{:.2f}", axis.place(ratio)); };
  row.insert({{"change", change_text(*verdict.ratio)},
              {"pairs", counted(std::ssize(verdict.pairs), "pair")},
              {"centre", at(*verdict.ratio)},
              {"low", at(verdict.interval->front())},
              {"high", at(verdict.interval->back())},
              {"band_low", at(1 / (1 + verdict.threshold))},
              {"band_high", at(1 + verdict.threshold)}});
  return row;
}

}  // namespace

std::string gate_page(const Gate& gate) {
  const RatioAxis axis(gate);
  PageList notable;
  PageList charted;
  PageList all;
  PageList explanations;
  for (const Verdict* each : worst_first(gate)) {
    const PageObject row = row_of(gate, *each, axis);
    if ((each->kind <= VerdictKind::base_failed || gate.is_stopped_by(*each)) &&
        notable.size() < most_banners)
      notable.emplace_back(row);
    if (each->ratio) charted.emplace_back(row);
    all.emplace_back(row);
    if (!each->explanation && each->unexplained.empty()) continue;
    PageObject view = explanation_view(each->explanation, each->unexplained);
    view["title"] = result_name(each->subject);
    explanations.emplace_back(view);
  }
  PageList announced;
  for (const auto& [title, text] : announcements(gate))
    announced.emplace_back(PageObject{{"title", title}, {"text", text}});
  const Run& metadata = gate.metadata;
  Environment environment = environment_of(metadata);
  for (const auto& [name, value] : build_environment_of(gate.base_source, gate.base_workers))
    environment.emplace_back("Base: " + name, value);
  return render_page("gate.html", {{"candidate", side_text(metadata.source, metadata.workers)},
                                   {"base", side_text(gate.base_source, gate.base_workers)},
                                   {"cpu", metadata.machine.cpu},
                                   {"started", metadata.started},
                                   {"tone", headline(gate).tone},
                                   {"headline", headline(gate).text},
                                   {"counts", verdict_counts(gate)},
                                   {"warnings", text_list(metadata.warnings)},
                                   {"announcements", announced},
                                   {"notable", notable},
                                   {"has_chart", !charted.empty()},
                                   {"ticks", axis.ticks()},
                                   {"charted", charted},
                                   {"has_explanations", !explanations.empty()},
                                   {"explanations", explanations},
                                   {"all", all},
                                   {"environment", environment_list(environment)}});
}

}  // namespace pixbench
