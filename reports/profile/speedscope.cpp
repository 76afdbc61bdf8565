#include <map>

#include "harness/base/json.h"
#include "harness/model/matching.h"
#include "reports/profile/flame_graph.h"
#include "reports/profile/profile_reports.h"

namespace pixbench {

std::string speedscope_text(const ProfileRun& run) {
  std::map<std::string, std::size_t> frame_numbers;
  Json frames = Json::array();
  Json profiles = Json::array();
  for (const Profile& profile : run.profiles) {
    if (!profile.subject.outcome.ok()) continue;
    const std::vector<double> own_s = own_times(profile.call_tree, &CallNode::seconds);
    std::vector<std::vector<std::size_t>> stacks;
    std::vector<double> weights;
    std::vector<std::size_t> stack;
    double total_s = 0;
    for (std::size_t index = 0; index < own_s.size(); ++index) {
      const CallNode& node = profile.call_tree[index];
      const auto [frame, is_new] = frame_numbers.try_emplace(node.name, frames.size());
      if (is_new) frames.push_back({{"name", node.name}});
      stack.resize(node.depth);
      stack.push_back(frame->second);
      if (own_s[index] <= 0) continue;
      stacks.push_back(stack);
      weights.push_back(own_s[index]);
      total_s += own_s[index];
    }
    profiles.push_back({{"type", "sampled"},
                        {"name", result_name(profile.subject)},
                        {"unit", "seconds"},
                        {"startValue", 0},
                        {"endValue", total_s},
                        {"samples", stacks},
                        {"weights", weights}});
  }
  return json_text({{"$schema", "https://www.speedscope.app/file-format-schema.json"},
                    {"name", "pixbench profile: seconds of one call"},
                    {"exporter", "pixbench"},
                    {"shared", {{"frames", frames}}},
                    {"profiles", profiles}}) +
         "\n";
}

}  // namespace pixbench
