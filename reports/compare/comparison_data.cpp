#include <functional>
#include <set>
#include <string_view>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/model/matching.h"
#include "harness/model/metrics.h"
#include "harness/model/run_json.h"
#include "reports/compare/outputs.h"

namespace pixbench {
namespace {

using Results = std::vector<const Result*>;

/// Converts the results to a list, with null for each missing result.
template <class Convert>
Json across(const Results& results, Convert convert) {
  return list_of(results, [&](const Result* result) {
    return result == nullptr ? Json() : Json(convert(*result));
  });
}

Json interval_json(const std::optional<SpeedUp>& speed_up) {
  return speed_up ? Json(speed_up->interval) : Json();
}

Json value_json(const std::optional<SpeedUp>& speed_up) {
  return speed_up ? Json(speed_up->value) : Json();
}

/// The first column is not judged against itself.
Json verdicts_json(const SpeedUps& speed_ups) {
  Json verdicts = list_of(speed_ups, [](const std::optional<SpeedUp>& each) -> Json {
    if (!each) return nullptr;
    if (!each->interval) return "no error known";
    if (each->is_too_close()) return "too close to call";
    return each->value > 1 ? "faster" : "slower";
  });
  if (!verdicts.empty()) verdicts[0] = nullptr;
  return verdicts;
}

Json win_json(const std::optional<Win>& win) {
  if (!win || win->evidence.empty()) return nullptr;
  return {{"winner", win->winner},
          {"runner_up", win->runner_up},
          {"cause", cause_names.at(static_cast<std::size_t>(win->cause))},
          {"evidence", win->evidence}};
}

Json mean_row_json(const SummaryRow& row) {
  SpeedUps speed_ups;
  SpeedUps for_money;
  for (const MeanSpeedUp& mean : row.means) {
    speed_ups.push_back(mean.cases > 0 ? std::optional<SpeedUp>(mean) : std::nullopt);
    for_money.push_back(mean.for_money);
  }
  return {{"name", row.name},
          {"cases", list_of(row.means, std::mem_fn(&MeanSpeedUp::cases))},
          {"speed_up", list_of(speed_ups, value_json)},
          {"interval", list_of(speed_ups, interval_json)},
          {"verdict", verdicts_json(speed_ups)},
          {"work_for_money", list_of(for_money, value_json)},
          {"work_for_money_interval", list_of(for_money, interval_json)},
          {"with_transfers", list_of(row.means, std::mem_fn(&MeanSpeedUp::with_transfers))}};
}

Json scores_json(const LabelledRun& each) {
  if (!each.score) return nullptr;
  Json out{{"version", each.score->version}};
  for (const auto& [key, part] : each.score->parts)
    out[key] = {{"score", part.score}, {"interval", part.interval}, {"steady", part.doubt.empty()}};
  return out;
}

Json metrics_across(const Results& results, const SpeedUps& speed_ups) {
  return {{"best_s", across(results, best_s)},
          {"speed_up", list_of(speed_ups, value_json)},
          {"interval", list_of(speed_ups, interval_json)},
          {"verdict", verdicts_json(speed_ups)},
          {"floor_share",
           across(results, [](const Result& each) { return metrics_of(each).floor_share; })},
          {"with_transfers_s",
           across(results, [](const Result& each) { return metrics_of(each).with_transfers_s; })}};
}

Json scalings_json(const std::vector<Scaling>& scalings, const char* amount, const char* value) {
  return list_of(scalings, [&](const Scaling& scaling) {
    const auto curve_json = [&](const auto& curve) {
      return list_of(curve, [&](ScalePoint point) {
        return Json{{amount, point.amount}, {value, point.value}};
      });
    };
    return Json{{"name", scaling.name}, {"curves", list_of(scaling.curves, curve_json)}};
  });
}

/// Quotes a CSV field. Text that starts like a formula gets a leading apostrophe, since a
/// spreadsheet would evaluate it even in quotes.
std::string csv_text(const std::string& text) {
  const std::size_t first = text.find_first_not_of(" \t\n");
  const bool like_formula =
      first != std::string::npos &&
      (first > 0 || std::string_view("=+-@").find(text[first]) != std::string_view::npos);
  return fmt::format("\"{}{}\"", like_formula ? "'" : "",
                     boost::replace_all_copy(printable(text), "\"", "\"\""));
}

}  // namespace

std::string comparison_json(const RunComparison& comparison) {
  Json out{{"format", results_format}, {"cautions", comparison.cautions}};
  out["labels"] = list_of(comparison.runs, std::mem_fn(&LabelledRun::label));
  out["files"] = list_of(comparison.runs, std::mem_fn(&LabelledRun::files));
  out["prices"] = list_of(comparison.runs, std::mem_fn(&LabelledRun::price));
  out["scores"] = list_of(comparison.runs, scores_json);
  out["nothing_in_common"] = or_null(comparison.nothing_in_common);
  out["checked"] =
      list_of(comparison.runs, [](const LabelledRun& each) { return each.run.checked; });
  out["roofs"] =
      list_of(comparison.runs, [](const LabelledRun& each) { return each.run.machine.roofs; });
  out["rows"] = list_of(comparison.rows, [](const ComparedRow& row) {
    Json converted = metrics_across(row.results, row.speed_ups);
    converted.update({{"name", result_name(*row.subject)},
                      {"variant", row.subject->variant},
                      {"case", row.subject->case_label}});
    converted["reason"] = list_of(row.reasons, or_null);
    return converted;
  });
  out["devices"] = list_of(comparison.processors, [](const Processor& each) {
    return Json{{"label", each.label},
                {"file", each.run},
                {"device", each.device},
                {"device_name", each.device_name},
                {"repeats_cpu", each.repeats_cpu}};
  });
  out["best"] = list_of(comparison.best, [](const BestRow& row) {
    Json converted = metrics_across(row.results, row.speed_ups);
    converted["case"] = case_name(*row.subject);
    converted["why"] = win_json(row.win);
    converted["variant"] = across(row.results, std::mem_fn(&Result::variant));
    return converted;
  });
  out["geometric_means"] = list_of(comparison.summary, mean_row_json);
  out["by_threads"] = scalings_json(comparison.by_threads, "threads", "speed_up");
  out["by_size"] = scalings_json(comparison.by_size, "pixels", "megapixels_per_s");
  out["differences"] = list_of(comparison.differences, [](const Difference& each) {
    return Json{{"name", each.name}, {"values", each.values}};
  });
  return json_text(out, 1) + "\n";
}

std::string comparison_csv(const RunComparison& comparison) {
  const std::vector<std::string> metrics{"best_s", "speed_up", "floor_share", "with_transfers_s"};
  std::set<const Result*> winners;
  for (const BestRow& row : comparison.best) winners.insert(row.results.begin(), row.results.end());

  std::string text = "name";
  const auto add_headings = [&](const std::string& metric) {
    for (const LabelledRun& each : comparison.runs)
      text += "," + csv_text(each.label + " " + metric);
  };
  for (const std::string& metric : metrics) add_headings(metric);
  for (const char* column : {"status", "speed_up_low", "speed_up_high", "verdict"})
    add_headings(column);
  for (const ComparedRow& row : comparison.rows) {
    text += "\r\n" + csv_text(result_name(*row.subject));
    const Json values = metrics_across(row.results, row.speed_ups);
    for (const std::string& metric : metrics) {
      for (const Json& value : values[metric])
        text += value.is_null() ? "," : "," + json_text(value);
    }
    for (std::size_t run = 0; run < row.results.size(); ++run) {
      const char* status = winners.contains(row.results[run]) ? "best" : "ok";
      if (row.results[run] != nullptr && !row.results[run]->checked()) status = "unchecked";
      text += "," + csv_text(row.results[run] == nullptr ? row.reasons[run] : status);
    }
    for (const int end : {0, 1}) {
      for (const Json& interval : values["interval"])
        text += interval.is_null() ? "," : "," + json_text(interval[end]);
    }
    for (const Json& verdict : values["verdict"])
      text += verdict.is_null() ? "," : "," + csv_text(verdict);
  }
  return text + "\r\n";
}

}  // namespace pixbench
