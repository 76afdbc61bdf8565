#include "variants/median/networks/program.h"

#include "variants/median/networks/step_builder.h"

namespace pixbench::networks {
namespace {

bool reads_pixels(const Step& step) {
  return step_kinds.at(step.kind).action == Action::sort_pixels;
}

Network make_step_network(const StepKind& kind) {
  NetworkBuilder builder(kind.inputs());
  const List first = numbered(0, kind.a);
  const List rest = numbered(kind.a, kind.inputs() - kind.a);
  switch (kind.action) {
    case Action::sort_pixels:
      return builder.pruned_to(builder.sort(first));
    case Action::merge:
      return builder.pruned_to(builder.merge({first, rest, {0, kind.inputs()}}));
    case Action::sort_bitonic:
      return builder.pruned_to(builder.sort_bitonic(first));
    case Action::select:
      break;
  }
  return builder.pruned_to({builder.select(first, rest)});
}

/// Drops the steps that no median needs. Returns how often each value is then read.
std::vector<int> prune(Program& program, int values) {
  std::vector<int> reads(values);
  for (const Value median : program.medians) ++reads[median];
  // NOLINTNEXTLINE(modernize-loop-convert): clang 14 cannot compile libstdc++'s reverse view.
  for (auto step = program.steps.rbegin(); step != program.steps.rend(); ++step) {
    if (std::all_of(step->outputs.begin(), step->outputs.end(),
                    [&](Value value) { return reads[value] == 0; })) {
      step->outputs.clear();
    } else if (!reads_pixels(*step)) {
      for (const Value value : step->inputs) {
        if (value != infinity) ++reads[value];
      }
    }
  }
  std::erase_if(program.steps, [](const Step& step) { return step.outputs.empty(); });
  return reads;
}

/// A new value takes the slot that was freed last, which is the likeliest to be in the cache.
void assign_slots(Program& program, std::vector<int> reads) {
  constexpr int unread_slot = infinity_slot + 1;
  program.slots = unread_slot + 1;
  List slot_of(reads.size(), unread_slot);
  List vacant;
  for (Step& step : program.steps) {
    for (Value& value : step.inputs) {
      if (reads_pixels(step)) break;
      if (value != infinity && --reads[value] == 0) vacant.push_back(slot_of[value]);
      value = value == infinity ? infinity_slot : slot_of[value];
    }
    for (Value& value : step.outputs) {
      if (reads[value] > 0) {
        if (vacant.empty()) vacant.push_back(program.slots++);
        slot_of[value] = vacant.back();
        vacant.pop_back();
      }
      value = slot_of[value];
    }
  }
  for (Value& median : program.medians) median = slot_of[median];
}

}  // namespace

const Network& step_network(int kind) {
  static const std::vector<Network> networks = [] {
    std::vector<Network> all(step_kinds.size());
    std::transform(step_kinds.begin(), step_kinds.end(), all.begin(), make_step_network);
    return all;
  }();
  return networks.at(kind);
}

Tile tile_for(int radius) {
  if (radius == 0) return {1, 1};
  if (radius == 1) return {2, 2};
  if (radius < 5) return {4, 4};
  if (radius < 8) return {4, 8};
  if (radius < 13) return {8, 8};
  return radius < 24 ? Tile{8, 16} : Tile{16, 16};
}

Tile gpu_tile_for(int radius) {
  if (radius == 0 || radius > 10) return tile_for(radius);
  return radius < 5 ? Tile{2, 2} : Tile{4, 2};
}

Program make_program(int radius, Tile tile) {
  Program program{tile, tile.width + 2 * radius};
  StepBuilder builder(program.covered_width);
  program.medians = Tiler(builder, radius, tile).medians();
  program.steps = std::move(builder.steps());
  assign_slots(program, prune(program, builder.values()));
  return program;
}

double Program::operations_per_pixel() const {
  double operations = 0;
  for (const Step& step : steps) operations += step_network(step.kind).size();
  return operations / size_of(medians);
}

std::vector<std::uint32_t> Program::encode(const std::function<std::uint32_t(int, int)>& pixel,
                                           const std::function<std::uint32_t(int)>& slot) const {
  std::vector<std::uint32_t> words;
  std::size_t run = 0;
  for (const Step& step : steps) {
    const auto kind = static_cast<std::uint32_t>(step.kind);
    if (words.empty() || words[run] != kind) {
      run = words.size();
      words.insert(words.end(), {kind, 0});
    }
    ++words[run + 1];
    for (const Value value : step.inputs)
      words.push_back(reads_pixels(step) ? pixel(value % covered_width, value / covered_width)
                                         : slot(value));
    for (const Value value : step.outputs) words.push_back(slot(value));
  }
  return words;
}

}  // namespace pixbench::networks
