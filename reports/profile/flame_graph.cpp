#include "reports/profile/flame_graph.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "harness/base/text.h"

namespace pixbench {
namespace {

// The strongest colour stands for at least this share of a call, so that noise stays pale.
constexpr double least_full_colour_share = 0.03;

}  // namespace

std::vector<double> own_times(const std::vector<CallNode>& tree, double CallNode::*time) {
  std::vector<double> own(tree.size());
  std::vector<std::size_t> callers;
  for (std::size_t index = 0; index < tree.size(); ++index) {
    callers.resize(tree[index].depth);
    own[index] = tree[index].*time;
    if (!callers.empty()) own[callers.back()] -= tree[index].*time;
    callers.push_back(index);
  }
  for (double& seconds : own) seconds = std::max(seconds, 0.0);
  return own;
}

PageObject flame_graph(const std::vector<CallNode>& tree, bool is_differential) {
  const std::vector<double> own_s = own_times(tree, &CallNode::seconds);
  const std::vector<double> own_base_s = own_times(tree, &CallNode::base_s);
  double total_s = 0;
  double full_colour_s = 0;
  for (std::size_t index = 0; index < tree.size(); ++index) {
    total_s += own_s[index];
    full_colour_s = std::max(full_colour_s, std::abs(own_s[index] - own_base_s[index]));
  }
  full_colour_s = std::max(full_colour_s, least_full_colour_share * total_s);

  PageList frames;
  int rows = 0;
  // Each element is where the next frame of that depth starts.
  std::vector<double> starts_s{0};
  for (std::size_t index = 0; index < tree.size(); ++index) {
    const CallNode& node = tree[index];
    starts_s.resize(node.depth + 1);
    const double start_s = starts_s.back();
    starts_s.back() += node.seconds;
    starts_s.push_back(start_s);
    if (!(node.seconds > 0)) continue;
    rows = std::max(rows, node.depth + 1);
    const double change_s = own_s[index] - own_base_s[index];
    const double strength = is_differential ? std::abs(change_s) / full_colour_s
                                            : 0.25 + 0.75 * std::sqrt(own_s[index] / total_s);
    const std::string times =
        is_differential ? fmt::format("{} to {}; without callees {} to {}", time_text(node.base_s),
                                      time_text(node.seconds), time_text(own_base_s[index]),
                                      time_text(own_s[index]))
                        : fmt::format("{} ({:.1f}%); without callees {}", time_text(node.seconds),
                                      100 * node.seconds / total_s, time_text(own_s[index]));
    frames.emplace_back(
        PageObject{{"name", node.name},
                   {"times", times},
                   {"depth", std::to_string(node.depth)},
                   {"start", fmt::format("{:.5f}", start_s / total_s)},
                   {"share", fmt::format("{:.5f}", node.seconds / total_s)},
                   {"strength", fmt::format("{:.0f}", 70 * strength)},
                   {"colour", !is_differential ? (node.name == waiting_name ? "reference" : "peer")
                                               : (change_s > 0 ? "bad" : "tuned")}});
  }
  return {{"frames", frames}, {"rows", std::to_string(rows)}};
}

}  // namespace pixbench
