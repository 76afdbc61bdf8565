#include "reports/log_plot.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

namespace pixbench {
namespace {

// The plotting area within plot.svg's view box.
constexpr double left = 46;
constexpr double right = 352;
constexpr double top = 8;
constexpr double bottom = 188;
constexpr std::size_t hues = 12;
constexpr std::size_t most_lettered_dots = 12;

bool can_plot(const PlotPoint& point) {
  return std::isnormal(point.x) && std::isnormal(point.y) && point.x > 0 && point.y > 0;
}

class LogAxis {
 public:
  LogAxis(double start, double end) : start_(start), end_(end) {}

  void reach(double value) {
    low_ = std::min(low_, std::log10(value) - margin);
    high_ = std::max(high_, std::log10(value) + margin);
  }

  [[nodiscard]] std::string place(double value) const {
    return fmt::format("{:.1f}",
                       std::lerp(start_, end_, (std::log10(value) - low_) / (high_ - low_)));
  }

  [[nodiscard]] PageList ticks() const {
    PageList ticks;
    if (low_ > high_) return ticks;
    const auto stride = static_cast<int>(1 + (high_ - low_) / 8);
    for (auto power = static_cast<int>(std::floor(low_)); power <= high_; power += stride) {
      for (const double factor :
           high_ - low_ > 2.7 ? std::vector{1.0} : std::vector{1.0, 2.0, 5.0}) {
        const double value = factor * std::pow(10, power);
        if (std::log10(value) >= low_ && std::log10(value) <= high_)
          ticks.emplace_back(
              PageObject{{"at", place(value)}, {"text", fmt::format("{:g}", value)}});
      }
    }
    return ticks;
  }

 private:
  // This margin, in decades, is wide enough that even a single value has a tick near it.
  static constexpr double margin = 0.21;
  double start_;
  double end_;
  double low_ = std::numeric_limits<double>::infinity();
  double high_ = -std::numeric_limits<double>::infinity();
};

}  // namespace

std::string hue_class(std::size_t hue) { return fmt::format("hue{}", hue % hues); }

PageObject plot_data(const LogPlot& plot) {
  LogAxis across(left, right);
  LogAxis up(bottom, top);
  std::vector<PlotPoint> all = plot.extent;
  for (const Trace& trace : plot.traces)
    all.insert(all.end(), trace.points.begin(), trace.points.end());
  for (const PlotPoint& point : all) {
    if (!can_plot(point)) continue;
    across.reach(point.x);
    up.reach(point.y);
  }
  PageList traces;
  for (const Trace& trace : plot.traces) {
    std::string corners;
    PageList dots;
    PageList letters;
    for (const PlotPoint& point : trace.points) {
      if (!can_plot(point)) continue;
      if (trace.line) corners += fmt::format("{},{} ", across.place(point.x), up.place(point.y));
      // A line needs its letter once, and so does a cloud of dots.
      if (trace.line || trace.points.size() > most_lettered_dots) letters.clear();
      if (plot.traces.size() > 1 && trace.has_key)
        letters.emplace_back(
            PageObject{{"x", across.place(point.x)},
                       {"y", up.place(point.y)},
                       {"letter", std::string(1, static_cast<char>('A' + trace.hue % hues))}});
      if (trace.dots)
        dots.emplace_back(PageObject{
            {"x", across.place(point.x)}, {"y", up.place(point.y)}, {"note", point.note}});
    }
    traces.emplace_back(PageObject{
        {"hue", hue_class(trace.hue)}, {"corners", corners}, {"dots", dots}, {"letters", letters}});
  }
  PageList x_ticks = plot.x_names.empty() ? across.ticks() : PageList();
  for (const auto& [x, name] : plot.x_names)
    x_ticks.emplace_back(PageObject{{"at", across.place(x)}, {"text", name}});
  return {{"title", plot.title}, {"x_label", plot.x_label}, {"y_label", plot.y_label},
          {"x_ticks", x_ticks},  {"y_ticks", up.ticks()},   {"traces", traces}};
}

}  // namespace pixbench
