#include "harness/schedules/plain_schedule.h"

#include <algorithm>
#include <functional>

#include "harness/schedules/nest.h"

namespace pixbench::schedules {
namespace {

constexpr double most_stored_per_buffer_value = 4;
constexpr double most_recomputation = 2;

/// Returns the number of times that a definition's body runs when its stage is stored whole.
double points_of(const Stage& stage, const Definition& definition) {
  auto points = static_cast<double>(definition.domain);
  for (const Axis& axis : stage.axes) {
    if (contains(definition.loops, axis.name)) points *= static_cast<double>(axis.extent);
  }
  return points;
}

}  // namespace

PlainSchedule plain_schedule(const Outline& outline, double largest_buffer) {
  PlainSchedule plain;
  std::map<std::string, double> reads;
  std::for_each(outline.rbegin(), outline.rend(), [&](const Stage& stage) {
    if (stage.definitions.empty()) return;
    const double points = points_of(stage, stage.definitions.front());
    const double read = reads[stage.name];
    const bool is_unwieldy =
        !std::all_of(stage.axes.begin(), stage.axes.end(), std::mem_fn(&Axis::is_known)) ||
        (points > most_stored_per_buffer_value * largest_buffer &&
         read <= most_recomputation * points);
    const bool is_inlined =
        (stage.is_copy || is_unwieldy) && (stage.can_be_inlined() || stage.reduces_each_point());
    if (!is_inlined || !stage.can_be_inlined()) {
      plain.schedule.stages[stage.name] = {.compute = is_inlined ? at_each_use : at_root,
                                           .loops = std::vector<Loops>(stage.definitions.size())};
    }
    for (std::size_t index = 0; index < stage.definitions.size(); ++index) {
      const Definition& definition = stage.definitions[index];
      // Loops that are not partitioned compile sooner, and have no special code for borders.
      if (!is_inlined)
        plain.schedule.stages[stage.name].loops[index].never_partition = definition.loops;
      const double runs =
          is_inlined ? read * static_cast<double>(definition.domain) : points_of(stage, definition);
      plain.operations_per_value += runs * definition.operations / largest_buffer;
      for (const auto& [producer, calls] : definition.calls) reads[producer] += runs * calls;
    }
  });
  return plain;
}

}  // namespace pixbench::schedules
