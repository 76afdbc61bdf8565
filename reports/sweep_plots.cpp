#include "reports/sweep_plots.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <variant>

#include <fmt/format.h>

#include "harness/base/knob_text.h"
#include "harness/base/param_text.h"
#include "harness/base/text.h"
#include "harness/model/matching.h"
#include "reports/log_plot.h"
#include "reports/result_text.h"

namespace pixbench {
namespace {

constexpr std::size_t most_labelled_values = 10;

/// Holds cases that differ in only one parameter, keyed by its value.
using SweptCases = std::map<ParamValue, const CaseResults*>;

/// Describes the case without the swept parameter. A result on a device has no thread count, so a
/// result on the host is used if there is one.
std::string title_without(const std::string& swept, const CaseResults& each) {
  const auto on_host = std::find_if(each.results.begin(), each.results.end(),
                                    [](const Result* result) { return !result->device; });
  const Result& result = on_host == each.results.end() ? *each.results.front() : **on_host;
  const Shape& shape = result.shape;
  std::string title = fmt::format("{} {}x{}", type_name(shape.type), shape.width, shape.height);
  if (shape.planes > 1) title += fmt::format("x{}", shape.planes);
  for (const auto& [name, value] : result.params) {
    if (name != swept) title += fmt::format(", {}={}", name, param_text(value));
  }
  title += ", " + result.dataset;
  if (result.threads)
    title +=
        ", " + (result.threads == all_threads ? "all threads" : counted(*result.threads, "thread"));
  if (result.ranks) title += ", " + counted(*result.ranks, "rank");
  if (result.isa_asked) title += ", " + *result.isa_asked;
  title += knobs_text(result.knobs_asked, ", ");
  if (result.device) title += fmt::format(", device {}", *result.device);
  return title;
}

double positive_number_in(const ParamValue& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value))
    return std::max(0.0, static_cast<double>(*whole));
  const auto* real = std::get_if<double>(&value);
  return real != nullptr && *real > 0 ? *real : 0;
}

PageObject plot_sweep(const std::string& parameter, const std::string& title,
                      const SweptCases& cases, const std::map<std::string, std::size_t>& hues) {
  // Values that a logarithmic axis cannot hold are spaced evenly.
  const bool is_logarithmic = std::all_of(cases.begin(), cases.end(), [](const auto& each) {
    return positive_number_in(each.first) > 0;
  });
  LogPlot plot{title, parameter, "megapixels/s"};
  std::map<std::string, Trace> traces;
  std::size_t index = 0;
  for (const auto& [value, each] : cases) {
    const double x =
        is_logarithmic
            ? positive_number_in(value)
            : std::pow(1e4, static_cast<double>(index) / static_cast<double>(cases.size()));
    if (!is_logarithmic && index++ % (1 + cases.size() / most_labelled_values) == 0)
      plot.x_names[x] = param_text(value);
    for (const Result* result : each->results) {
      if (!result->outcome.ok()) continue;
      Trace& trace = traces[result->variant];
      trace.hue = hues.at(result->variant);
      trace.points.push_back(
          {x, metrics_of(*result).megapixels_per_s,
           fmt::format("{}, {}={}: {}", without_algorithm(result->variant), parameter,
                       param_text(value), time_text(best_s(*result)))});
    }
  }
  PageList keys;
  for (const auto& [variant, trace] : traces) {
    plot.traces.push_back(trace);
    keys.emplace_back(
        PageObject{{"hue", hue_class(trace.hue)}, {"name", without_algorithm(variant)}});
  }
  PageObject data = plot_data(plot);
  data["keys"] = keys;
  return data;
}

}  // namespace

PageList sweep_plots(const std::vector<CaseResults>& cases) {
  std::map<std::pair<std::string, std::string>, SweptCases> sweeps;
  std::map<std::string, std::size_t> hues;
  for (const CaseResults& each : cases) {
    if (!each.results.front()->outcome.ok()) continue;
    for (const auto& [name, value] : each.results.front()->params)
      sweeps[{name, title_without(name, each)}][value] = &each;
    for (const Result* result : each.results) {
      if (result->outcome.ok()) hues.emplace(result->variant, hues.size());
    }
  }
  PageList plots;
  for (const auto& [names, swept] : sweeps) {
    if (swept.size() > 1) plots.emplace_back(plot_sweep(names.first, names.second, swept, hues));
  }
  return plots;
}

}  // namespace pixbench
