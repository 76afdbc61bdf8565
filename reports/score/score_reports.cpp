#include "reports/score/score_reports.h"

#include <algorithm>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "reports/environment_list.h"
#include "reports/log_plot.h"
#include "reports/text_table.h"

namespace pixbench {
namespace {

struct NamedPart {
  std::string name;
  const ScorePart* part;
  const SustainedLoad* load;
};

std::vector<NamedPart> named_parts(const ScoreFigures& figures) {
  std::vector<NamedPart> parts;
  for (const auto& [key, name] : score_parts) {
    if (!figures.parts.contains(key)) continue;
    parts.push_back({name, &figures.parts.at(key),
                     figures.sustained.contains(key) ? &figures.sustained.at(key) : nullptr});
  }
  return parts;
}

/// Returns a row for each key of that member in any part: the key, and then each part's figure.
std::vector<std::vector<std::string>> figure_rows(
    const std::vector<NamedPart>& parts, std::map<std::string, Figure> ScorePart::*member) {
  std::map<std::string, std::vector<std::string>> cells;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    for (const auto& [name, figure] : parts[index].part->*member)
      cells.try_emplace(name, parts.size()).first->second[index] = figure_text(figure);
  }
  std::vector<std::vector<std::string>> rows;
  for (auto& [name, row] : cells) {
    row.insert(row.begin(), name);
    if (member == &ScorePart::groups) std::replace(row[0].begin(), row[0].end(), '_', '-');
    rows.push_back(std::move(row));
  }
  return rows;
}

std::string interval_sentence(const ScorePart& part) {
  return fmt::format("95% interval {} to {}", three_digits(part.interval[0]),
                     three_digits(part.interval[1]));
}

std::string fitness_text(const ScorePart& part) {
  return part.doubt.empty() ? "Fit to quote." : "Not fit to quote: " + part.doubt + ".";
}

std::string version_text(const ScoreFigures& figures) {
  return fmt::format("version {}{}", figures.version,
                     figures.standard ? "" : " of your own cases, not the standard ones");
}

std::string load_sentence(const NamedPart& named) {
  const SustainedLoad& load = *named.load;
  const char* finding = load.interval[0] < 1 - widest_quoted_margin
                            ? "was too unsteady to show whether it slows"
                            : "showed no slowing";
  std::string text = fmt::format(
      "Under load ({}) for {} after the score, the machine {}: its rate changed by {} ({} to {}).",
      named.name, duration_text(load.cycles.back().end_s), load.slows ? "slowed down" : finding,
      change_text(load.ratio), change_text(load.interval[0]), change_text(load.interval[1]));
  if (load.joules_per_megapixel)
    return text +
           fmt::format(" The CPU used {} J a megapixel.", three_digits(*load.joules_per_megapixel));
  return text + (named.name == score_parts.back().second ? "" : " No energy could be read.");
}

std::vector<std::string> failure_lines(const Run& run) {
  std::vector<std::string> lines;
  for (const Result& result : run.results) {
    if (result.outcome.ok()) continue;
    lines.push_back(fmt::format("{}: {} on {}: {}{}", result.variant, outcome_word(result.outcome),
                                result.case_label, result.outcome.reason,
                                result.replay.empty() ? "" : "\nreplay: " + result.replay));
  }
  return lines;
}

PageObject load_plot(const NamedPart& named) {
  LogPlot plot{"The rate under load, " + named.name, "seconds", "megapixels a second"};
  Trace& trace = plot.traces.emplace_back();
  for (const Cycle& cycle : named.load->cycles)
    trace.points.push_back({cycle.end_s, cycle.score, three_digits(cycle.score) + " MP/s"});
  PageObject data = plot_data(plot);
  data["sentence"] = load_sentence(named);
  return data;
}

}  // namespace

std::string figure_text(const Figure& figure) {
  return fmt::format("{} ±{:.1f}%", three_digits(figure.score), 100 * figure.margin());
}

std::string score_table(const Score& score) {
  const std::vector<NamedPart> parts = named_parts(score.figures);
  std::string text;
  for (const std::string& line : failure_lines(score.run)) text += line + "\n";
  if (parts.empty()) return printable(text + "There is no score.\n");

  std::vector<std::string> headings{"MP/s"};
  for (const NamedPart& each : parts) headings.push_back(">" + each.name);
  TextTable table(headings);
  for (const auto member : {&ScorePart::algorithms, &ScorePart::groups}) {
    for (std::vector<std::string>& row : figure_rows(parts, member)) table.add(std::move(row));
  }
  text += fmt::format("{}\nScore, {}, on {} with {}:\n", table.text(), version_text(score.figures),
                      score.run.machine.cpu, counted(score.run.machine.cores, "core"));
  for (const NamedPart& each : parts)
    text += fmt::format("  {}: {} MP/s ({}). {}\n", each.name, three_digits(each.part->score),
                        interval_sentence(*each.part), fitness_text(*each.part));
  for (const NamedPart& each : parts) {
    if (each.load != nullptr) text += load_sentence(each) + "\n";
  }
  return printable(text);
}

std::string score_page(const Score& score) {
  const std::vector<NamedPart> parts = named_parts(score.figures);
  Environment environment = environment_of(score.run);
  PageList figures;
  PageList loads;
  for (const NamedPart& each : parts) {
    figures.emplace_back(PageObject{{"name", each.name},
                                    {"score", three_digits(each.part->score)},
                                    {"interval", interval_sentence(*each.part)},
                                    {"fitness", fitness_text(*each.part)},
                                    {"tone", each.part->doubt.empty() ? "good" : "doubt"}});
    if (each.load != nullptr) loads.emplace_back(load_plot(each));
    environment.emplace_back(
        "Hashes, " + each.name,
        fmt::format("cases {}, kernels {}", each.part->cases, each.part->kernels));
  }
  const auto rows_of = [&](std::map<std::string, Figure> ScorePart::*member) {
    PageList rows;
    for (const std::vector<std::string>& row : figure_rows(parts, member))
      rows.emplace_back(
          PageObject{{"name", row.front()}, {"cells", text_list({row.begin() + 1, row.end()})}});
    return rows;
  };
  return render_page("score.html", {{"version", version_text(score.figures)},
                                    {"cpu", score.run.machine.cpu},
                                    {"cores", counted(score.run.machine.cores, "core")},
                                    {"started", score.run.started},
                                    {"has_score", !parts.empty()},
                                    {"parts", figures},
                                    {"failures", text_list(failure_lines(score.run))},
                                    {"warnings", text_list(score.run.warnings)},
                                    {"groups", rows_of(&ScorePart::groups)},
                                    {"algorithms", rows_of(&ScorePart::algorithms)},
                                    {"loads", loads},
                                    {"environment", environment_list(environment)}});
}

}  // namespace pixbench
