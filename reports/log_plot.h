#pragma once

#include <map>
#include <string>
#include <vector>

#include "reports/page.h"

namespace pixbench {

struct PlotPoint {
  double x = 1;
  double y = 1;
  /// Shown when the pointer rests on it.
  std::string note;
};

struct Trace {
  /// Which of the page's colours.
  std::size_t hue = 0;
  bool line = true;
  bool dots = true;
  std::vector<PlotPoint> points;
};

struct LogPlot {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Trace> traces;
  /// Further points that the axes must reach, as when several plots share them.
  std::vector<PlotPoint> extent;
  /// If there are any, they take the place of the ticks across.
  std::map<double, std::string> x_names;
};

/// The data for the template plot.svg. Points that are not positive are left out.
PageObject plot_data(const LogPlot& plot);

/// The style class of a trace's `hue`.
std::string hue_class(std::size_t hue);

}  // namespace pixbench
