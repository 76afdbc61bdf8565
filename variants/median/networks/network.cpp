#include "variants/median/networks/network.h"

#include <map>
#include <optional>

namespace pixbench::networks {
namespace {

/// Batcher's odd-even merge, for any two lengths.
List merge_odd_even(NetworkBuilder& builder, const List& a, const List& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  if (a.size() == 1 && b.size() == 1)
    return {builder.pick(false, a[0], b[0]), builder.pick(true, a[0], b[0])};
  const List evens = merge_odd_even(builder, every_nth(a, 0, 2), every_nth(b, 0, 2));
  const List odds = merge_odd_even(builder, every_nth(a, 1, 2), every_nth(b, 1, 2));
  List merged{evens[0]};
  for (std::size_t i = 0; i < odds.size() && i + 1 < evens.size(); ++i)
    append(merged,
           {builder.pick(false, odds[i], evens[i + 1]), builder.pick(true, odds[i], evens[i + 1])});
  if (merged.size() < a.size() + b.size())
    merged.push_back(evens.size() == odds.size() ? odds.back() : evens.back());
  return merged;
}

/// Builds candidate networks, and keeps the one with the fewest operations.
class Smallest {
 public:
  explicit Smallest(int inputs) : inputs_(inputs) {}

  template <class Build>
  void consider(Build build) {
    NetworkBuilder builder(inputs_);
    Network network = builder.pruned_to(build(builder));
    if (!best_ || network.size() < best_->size()) best_ = std::move(network);
  }

  [[nodiscard]] const Network& network() const { return *best_; }

 private:
  int inputs_;
  std::optional<Network> best_;
};

const Network& best_merge(const std::vector<int>& shape) {
  static std::map<std::vector<int>, Network> known;
  if (const auto found = known.find(shape); found != known.end()) return found->second;
  const Merge merge = Merge::of_shape(shape);
  const int values = size_of(merge.a) + size_of(merge.b);
  Smallest smallest(values);
  smallest.consider([&](NetworkBuilder& builder) {
    return part_of(merge_odd_even(builder, merge.a, merge.b), merge.wanted);
  });
  for (int stride = 2; stride <= size_of(merge.a) && stride < 2 * merge.wanted.count; ++stride)
    smallest.consider(
        [&](NetworkBuilder& builder) { return merge_in_columns(builder, merge, stride); });
  return known[shape] = smallest.network();
}

const Network& best_sort(int count) {
  static std::map<int, Network> known;
  if (const auto found = known.find(count); found != known.end()) return found->second;
  Smallest smallest(count);
  for (int left = count / 2; left > 0; --left) {
    smallest.consider([&](NetworkBuilder& builder) {
      return builder.merge({builder.sort(numbered(0, left)),
                            builder.sort(numbered(left, count - left)),
                            {0, count}});
    });
  }
  return known[count] = smallest.network();
}

List include(NetworkBuilder& builder, const Network& part, const List& inputs) {
  return evaluate(part, inputs,
                  [&](bool is_max, Value a, Value b) { return builder.pick(is_max, a, b); });
}

}  // namespace

Value NetworkBuilder::pick(bool is_max, Value a, Value b) {
  if (a == infinity || b == infinity) return is_max ? infinity : std::max(a, b);
  network_.operations.push_back({is_max, a, b});
  return network_.inputs + network_.size() - 1;
}

List NetworkBuilder::sort(const List& list) {
  return list.size() < 2 ? list : include(*this, best_sort(size_of(list)), list);
}

List NetworkBuilder::sort_bitonic(const List& list) {
  for (int rows = 2; rows < size_of(list); ++rows) {
    if (size_of(list) % rows == 0) return sort_bitonic_in_rows(*this, list, rows);
  }
  return sort(list);
}

Value NetworkBuilder::select(const List& singles, const List& pairs) {
  std::optional<Value> greatest;
  const auto take = [&](Value value) {
    greatest = greatest ? pick(true, *greatest, value) : value;
  };
  for (std::size_t i = 0; i < pairs.size(); i += 2) take(pick(false, pairs[i], pairs[i + 1]));
  std::for_each(singles.begin(), singles.end(), take);
  return *greatest;
}

List NetworkBuilder::merge(const Merge& merge) {
  const Merge rest = merge.cropped();
  List merged = part_of(rest.a, rest.wanted);
  if (!rest.b.empty() && rest.wanted.count == 1) {
    const Selection selection(rest);
    merged = {select(selection.singles, selection.pairs)};
  } else if (!rest.b.empty()) {
    List inputs = rest.a;
    append(inputs, rest.b);
    merged = include(*this, best_merge(rest.shape()), inputs);
  }
  return part_of(merged, {0, merge.wanted.count});
}

Network NetworkBuilder::pruned_to(const List& outputs) const {
  const int inputs = network_.inputs;
  std::vector<bool> needed(inputs + network_.size());
  for (const Value output : outputs) needed.at(output) = true;
  for (int index = network_.size() - 1; index >= 0; --index) {
    const Operation& operation = network_.operations[index];
    if (needed[inputs + index]) needed[operation.a] = needed[operation.b] = true;
  }

  Network kept{inputs};
  List renamed = numbered(0, inputs + network_.size());
  for (int index = 0; index < network_.size(); ++index) {
    if (!needed[inputs + index]) continue;
    const auto& [is_max, a, b] = network_.operations[index];
    renamed[inputs + index] = inputs + kept.size();
    kept.operations.push_back({is_max, renamed[a], renamed[b]});
  }
  for (const Value output : outputs) kept.outputs.push_back(renamed[output]);
  return kept;
}

}  // namespace pixbench::networks
