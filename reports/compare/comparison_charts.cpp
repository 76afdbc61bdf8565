#include "reports/compare/comparison_charts.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/model/matching.h"
#include "harness/model/metrics.h"
#include "reports/log_plot.h"

namespace pixbench {
namespace {

// This hue is reserved for the roofline, so no algorithm gets it.
constexpr std::size_t roof_hue = 7;

const Roof* roof_of(const RunComparison& comparison, const Processor& processor) {
  const std::vector<Roof>& roofs = comparison.runs[processor.run].run.machine.roofs;
  const auto found = std::find_if(roofs.begin(), roofs.end(), [&](const Roof& roof) {
    return roof.device_name == processor.device_name && roof.gigaflops > 0 &&
           roof.gigabytes_per_s > 0;
  });
  return found == roofs.end() ? nullptr : &*found;
}

/// Returns, by algorithm, a point for each of the processor's best results that has an operation
/// count.
std::map<std::string, std::vector<PlotPoint>> kernels_of(const RunComparison& comparison,
                                                         std::size_t processor) {
  std::map<std::string, std::vector<PlotPoint>> kernels;
  for (const BestRow& row : comparison.best) {
    const Result* result = row.results[processor];
    if (result == nullptr || !row.most_threads || result->operations <= 0 || result->bytes <= 0)
      continue;
    const double gigaflops = metrics_of(*result).gigaflops.value_or(0);
    kernels[result->algorithm].push_back(
        {result->operations / static_cast<double>(result->bytes), gigaflops,
         fmt::format("{}: {} GFLOP/s", result_name(*result), three_digits(gigaflops))});
  }
  return kernels;
}

}  // namespace

PageList rooflines(const RunComparison& comparison) {
  std::vector<PlotPoint> extent;
  std::map<std::string, std::size_t> hue_of;
  for (std::size_t index = 0; index < comparison.processors.size(); ++index) {
    const Roof* roof = roof_of(comparison, comparison.processors[index]);
    if (roof == nullptr) continue;
    const double ridge = roof->gigaflops / roof->gigabytes_per_s;
    extent.insert(extent.end(), {{ridge / 8, roof->gigaflops / 8}, {ridge * 4, roof->gigaflops}});
    for (const auto& [algorithm, points] : kernels_of(comparison, index)) {
      hue_of.emplace(algorithm, hue_of.size() + (hue_of.size() < roof_hue ? 0 : 1));
      extent.insert(extent.end(), points.begin(), points.end());
    }
  }
  PageList plots;
  const auto [least, most] =
      std::minmax_element(extent.begin(), extent.end(),
                          [](const PlotPoint& a, const PlotPoint& b) { return a.x < b.x; });
  for (std::size_t index = 0; index < comparison.processors.size(); ++index) {
    const Processor& processor = comparison.processors[index];
    const Roof* roof = roof_of(comparison, processor);
    if (roof == nullptr) continue;
    LogPlot plot{processor.label, "operations per byte", "GFLOP/s", {}, extent};
    plot.traces.push_back({roof_hue,
                           true,
                           false,
                           {{least->x, least->x * roof->gigabytes_per_s},
                            {roof->gigaflops / roof->gigabytes_per_s, roof->gigaflops},
                            {most->x, roof->gigaflops}},
                           false});
    PageList keys;
    for (const auto& [algorithm, points] : kernels_of(comparison, index)) {
      plot.traces.push_back({hue_of.at(algorithm), false, true, points});
      keys.emplace_back(PageObject{{"hue", hue_class(hue_of.at(algorithm))}, {"name", algorithm}});
    }
    PageObject data = plot_data(plot);
    data["limits"] = fmt::format("{} GFLOP/s and {} GB/s{}", three_digits(roof->gigaflops),
                                 three_digits(roof->gigabytes_per_s),
                                 processor.device ? "" : " on " + counted(roof->threads, "thread"));
    data["keys"] = keys;
    plots.emplace_back(data);
  }
  return plots;
}

PageList size_plots(const RunComparison& comparison) {
  PageList plots;
  for (const Scaling& scaling : comparison.by_size) {
    LogPlot plot{scaling.name, "megapixels", "megapixels a second"};
    for (const std::size_t index : comparison.distinct_processors()) {
      Trace& trace = plot.traces.emplace_back(Trace{plot.traces.size()});
      for (const ScalePoint& point : scaling.curves[index])
        trace.points.push_back({point.amount / 1e6, point.value,
                                fmt::format("{}: {} MP/s", comparison.processors[index].label,
                                            three_digits(point.value))});
    }
    plots.emplace_back(plot_data(plot));
  }
  return plots;
}

}  // namespace pixbench
