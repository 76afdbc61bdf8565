#include "variants/median/networks/step_builder.h"

#include <bit>
#include <limits>
#include <optional>

namespace pixbench::networks {
namespace {

constexpr int in_blocks = 0;

/// Estimates a step's cycles on a core that does three loads or stores, or four min/max operations,
/// per cycle. Reading each value's offset counts as a load too.
double cycles_of(int kind) {
  const StepKind& step = step_kinds.at(kind);
  return 2 + 0.6 * (step.inputs() + step.outputs()) + 0.2 * step_network(kind).size();
}

std::optional<int> cheapest_kind(Action action, int a, int b) {
  std::optional<int> cheapest;
  for (int kind = 0; kind < std::ssize(step_kinds); ++kind) {
    const StepKind& step = step_kinds.at(kind);
    const bool fits =
        action == Action::merge ? step.a >= a && step.b >= b : step.a == a && step.b == b;
    if (step.action == action && fits && (!cheapest || cycles_of(kind) < cycles_of(*cheapest)))
      cheapest = kind;
  }
  return cheapest;
}

/// True if steps can sort a bitonic list of this length, in one pass or several.
bool is_bitonic_length(int length) {
  return std::has_single_bit(static_cast<unsigned>(length % 3 == 0 ? length / 3 : length));
}

}  // namespace

List StepBuilder::add(Action action, const List& a, const List& b) {
  const int kind =
      cheapest_kind(action, size_of(a), size_of(b) / (action == Action::select ? 2 : 1)).value();
  const StepKind& shape = step_kinds.at(kind);
  Step& step =
      steps_.emplace_back(Step{kind, part_of(a, {0, shape.a}), numbered(values_, shape.outputs())});
  append(step.inputs, part_of(b, {0, shape.inputs() - shape.a}));
  values_ += shape.outputs();
  cycles_ += cycles_of(kind);
  const auto padding =
      static_cast<int>(std::count(step.inputs.begin(), step.inputs.end(), infinity));
  const List real = part_of(step.outputs, {0, shape.outputs() - padding});
  return action == Action::select ? step.outputs : part_of(real, {0, size_of(a) + size_of(b)});
}

List StepBuilder::sort_pixels(const Area& area) {
  List pixels;
  for (int y = area[1].begin; y < area[1].end; ++y)
    append(pixels, numbered(y * covered_width_ + area[0].begin, area[0].length()));
  return add(Action::sort_pixels, pixels);
}

List StepBuilder::sort_bitonic(const List& list) {
  List real = list;
  std::erase(real, infinity);
  if (real.size() < 2) return part_of(real, {0, size_of(list)});
  if (size_of(list) <= most_step_values) return add(Action::sort_bitonic, list);
  int rows = most_step_values;
  while (!is_bitonic_length(rows) || size_of(list) % rows != 0 || size_of(list) / rows < 4) --rows;
  return sort_bitonic_in_rows(*this, list, rows);
}

Value StepBuilder::select(const Merge& merge) {
  Selection rest(merge);
  do {
    int pairs = std::min(size_of(rest.pairs) / 2, most_selected_pairs);
    while (!cheapest_kind(Action::select, size_of(rest.singles), pairs)) --pairs;
    rest.singles = add(Action::select, rest.singles, part_of(rest.pairs, {0, 2 * pairs}));
    rest.pairs.erase(rest.pairs.begin(), rest.pairs.begin() + std::ptrdiff_t{2} * pairs);
  } while (!rest.pairs.empty());
  return rest.singles.front();
}

/// Merges a short `b` into `a` one block at a time. After merging a block with the carried values,
/// the greatest `b.size()` are carried on and the rest are final.
List StepBuilder::merge_in_blocks(const Merge& merge) {
  int block = most_step_values;
  while (!cheapest_kind(Action::merge, block, size_of(merge.b))) --block;
  List merged;
  List carried = merge.b;
  for (int done = 0; done < size_of(merge.a); done += block) {
    const List next = part_of(merge.a, {done, std::min(block, size_of(merge.a) - done)});
    const List sorted = next.size() < carried.size() ? add(Action::merge, carried, next)
                                                     : add(Action::merge, next, carried);
    append(merged, part_of(sorted, {0, size_of(next)}));
    carried = part_of(sorted, {size_of(next), size_of(carried)});
  }
  append(merged, carried);
  return part_of(merged, merge.wanted);
}

List StepBuilder::merge_in_way(const Merge& merge, int way) {
  return way == in_blocks ? merge_in_blocks(merge) : merge_in_columns(*this, merge, way);
}

int StepBuilder::best_way(const std::vector<int>& shape) {
  static std::map<std::vector<int>, int> known;
  if (const auto found = known.find(shape); found != known.end()) return found->second;
  const Merge merge = Merge::of_shape(shape);
  const int values = size_of(merge.a) + size_of(merge.b);
  std::vector<int> ways;
  if (size_of(merge.b) <= most_step_values / 2) ways.push_back(in_blocks);
  // A column that is too long for one step would cost two more passes over its values.
  for (int stride = std::max(2, std::min(values / (2 * most_step_values), merge.wanted.count));
       stride < values && stride < 2 * merge.wanted.count && (stride <= size_of(merge.a));
       ++stride) {
    if (is_bitonic_length(stride)) ways.push_back(stride);
  }

  std::pair best(std::numeric_limits<double>::infinity(), in_blocks);
  for (const int way : ways) {
    StepBuilder trial(0, values);
    trial.merge_in_way(merge, way);
    best = std::min(best, {trial.cycles_, way});
  }
  return known[shape] = best.second;
}

List StepBuilder::merge(const Merge& merge) {
  const Merge rest = merge.cropped();
  List merged;
  if (rest.b.empty()) {
    merged = part_of(rest.a, rest.wanted);
  } else if (rest.wanted.count == 1) {
    merged = {select(rest)};
  } else {
    merged = merge_in_way(rest, best_way(rest.shape()));
  }
  return part_of(merged, {0, merge.wanted.count});
}

}  // namespace pixbench::networks
