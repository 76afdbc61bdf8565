#include "harness/engines/gate/shared_regions.h"

#include <algorithm>

#include "harness/engines/gate/rule_changes.h"

namespace pixbench {

void share_input_regions(Case& older, Case& newer) {
  if (have_same_buffers(older.plan, newer.plan) ||
      older.plan.inputs.size() != newer.plan.inputs.size())
    return;
  Plan was = older.plan;
  Plan is = newer.plan;
  for (std::size_t input = 0; input < was.inputs.size(); ++input) {
    PortOptions& old_options = was.options[was.inputs[input].name];
    PortOptions& new_options = is.options[is.inputs[input].name];
    if (!old_options.values.empty() || !new_options.values.empty()) continue;
    for (const auto& [first, side] :
         {std::pair(&Origin::x, &Shape::width), {&Origin::y, &Shape::height}}) {
      std::int64_t& old_side = was.inputs[input].shape.*side;
      std::int64_t& new_side = is.inputs[input].shape.*side;
      const std::int64_t begin = std::min(old_options.origin.*first, new_options.origin.*first);
      old_side = new_side =
          std::max(old_options.origin.*first + old_side, new_options.origin.*first + new_side) -
          begin;
      old_options.origin.*first = new_options.origin.*first = begin;
    }
  }
  if (!have_same_buffers(was, is)) return;
  older.plan = was;
  newer.plan = is;
  older.imposes_plan = newer.imposes_plan = true;
}

}  // namespace pixbench
