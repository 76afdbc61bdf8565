#pragma once

#include <map>
#include <string>
#include <vector>

#include "reports/page.h"

namespace pixbench {

struct PlotPoint {
  double x = 1;
  double y = 1;
  /// This is the point's tooltip.
  std::string note;
};

struct Trace {
  /// This is an index into the page's colours.
  std::size_t hue = 0;
  bool line = true;
  bool dots = true;
  std::vector<PlotPoint> points;
  /// A trace that has a key is marked with its letter.
  bool has_key = true;
};

struct LogPlot {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Trace> traces;
  /// The axes must also cover these points, for example so that several plots can share axes.
  std::vector<PlotPoint> extent;
  /// If this is not empty, these labels replace the ticks of the x axis.
  std::map<double, std::string> x_names;
};

/// Returns the data for the template plot.svg. Points that are not positive are left out.
PageObject plot_data(const LogPlot& plot);

/// Returns the CSS class for a trace's `hue`.
std::string hue_class(std::size_t hue);

}  // namespace pixbench
