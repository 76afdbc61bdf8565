#pragma once

#include "variants/median/networks/lists.h"

namespace pixbench::networks {

struct Operation {
  bool is_max = false;
  Value a = 0;
  Value b = 0;
};

/// A sequence of min and max operations. Values 0 to `inputs - 1` are the inputs, and each
/// operation defines the next value.
struct Network {
  int inputs = 0;
  std::vector<Operation> operations;
  List outputs;

  [[nodiscard]] int size() const { return static_cast<int>(operations.size()); }
};

/// Runs a network on anything that has an order: bits, pixels or Halide expressions.
/// `pick(is_max, a, b)` is one operation.
template <class V, class Pick>
std::vector<V> evaluate(const Network& network, std::vector<V> values, Pick pick) {
  values.reserve(values.size() + network.operations.size());
  for (const auto& [is_max, a, b] : network.operations)
    values.push_back(pick(is_max, values[a], values[b]));
  std::vector<V> outputs(network.outputs.size());
  std::transform(network.outputs.begin(), network.outputs.end(), outputs.begin(),
                 [&](Value output) { return values[output]; });
  return outputs;
}

/// For each sort and merge, this tries several constructions and uses the one with the fewest
/// operations.
class NetworkBuilder {
 public:
  explicit NetworkBuilder(int inputs) : network_{inputs} {}

  Value pick(bool is_max, Value a, Value b);
  List sort(const List& list);
  List sort_bitonic(const List& list);
  List merge(const Merge& merge);
  Value select(const List& singles, const List& pairs);

  /// Returns the network without the operations that `outputs` do not need.
  [[nodiscard]] Network pruned_to(const List& outputs) const;

 private:
  Network network_;
};

}  // namespace pixbench::networks
