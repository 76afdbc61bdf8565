#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "reports/facts.h"
#include "reports/figures.h"
#include "reports/gate/gate_reports.h"
#include "reports/gate/gate_text.h"
#include "reports/text.h"

namespace pixbench {
namespace {

// More would push the chart out of sight. The table has them all.
constexpr std::size_t most_banners = 4;

/// Linear within a few percent and logarithmic beyond, so that a tenfold slowdown leaves the
/// thresholds readable.
class RatioAxis {
 public:
  explicit RatioAxis(const Gate& gate) {
    for (const Judgement& each : gate.verdicts) {
      if (each.ratio)
        end_ = std::max(
            {end_, 1.15 * std::abs(stretch(*each.ratio)), 1.3 * stretch(1 + each.threshold)});
    }
  }

  /// In percent of the chart's width.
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

std::string mood_of(const Gate& gate, const Judgement& judgement) {
  if (gate.is_stopped_by(judgement)) return "bad";
  if (judgement.verdict == Verdict::faster) return "good";
  return judgement.verdict <= Verdict::inconclusive ? "doubt" : "calm";
}

PageObject row_of(const Gate& gate, const Judgement& judgement, const RatioAxis& axis) {
  const Result& subject = judgement.subject;
  PageObject row{{"variant", subject.variant},
                 {"case", without_algorithm(subject.case_label)},
                 {"verdict", verdict_name(judgement.verdict)},
                 {"mood", mood_of(gate, judgement)},
                 {"sentence", sentence(judgement)},
                 {"details", if_any(details(judgement))},
                 {"rerun", if_any(judgement.rerun)},
                 {"uncalibrated", !judgement.calibrated}};
  if (!judgement.ratio) return row;
  const auto at = [&](double ratio) { return fmt::format("{:.2f}", axis.place(ratio)); };
  row.insert({{"change", change_text(*judgement.ratio)},
              {"pairs", counted(std::ssize(judgement.pairs), "pair")},
              {"centre", at(*judgement.ratio)},
              {"low", at(judgement.interval->front())},
              {"high", at(judgement.interval->back())},
              {"band_low", at(1 / (1 + judgement.threshold))},
              {"band_high", at(1 + judgement.threshold)}});
  return row;
}

}  // namespace

std::string gate_page(const Gate& gate) {
  const RatioAxis axis(gate);
  PageList notable;
  PageList charted;
  PageList all;
  for (const Judgement* each : worst_first(gate)) {
    const PageObject row = row_of(gate, *each, axis);
    if ((each->verdict <= Verdict::base_failed || gate.is_stopped_by(*each)) &&
        notable.size() < most_banners)
      notable.emplace_back(row);
    if (each->ratio) charted.emplace_back(row);
    all.emplace_back(row);
  }
  const Run& heading = gate.heading;
  Facts facts = facts_of(heading);
  for (const auto& [name, value] : build_facts_of(gate.base_source, gate.base_workers))
    facts.emplace_back("Base: " + name, value);
  return render_page("gate.html", {{"candidate", side_text(heading.source, heading.workers)},
                                   {"base", side_text(gate.base_source, gate.base_workers)},
                                   {"cpu", heading.machine.cpu},
                                   {"started", heading.started},
                                   {"mood", headline(gate).mood},
                                   {"headline", headline(gate).text},
                                   {"counts", verdict_counts(gate)},
                                   {"warnings", text_list(heading.warnings)},
                                   {"notable", notable},
                                   {"has_chart", !charted.empty()},
                                   {"ticks", axis.ticks()},
                                   {"charted", charted},
                                   {"all", all},
                                   {"facts", fact_list(facts)}});
}

}  // namespace pixbench
