#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

namespace pixbench {

/// A linear map of one axis, in which each output is a weighted sum of consecutive inputs. Neither
/// end of that range may move back from one output to the next.
struct AxisMap {
  struct Taps {
    std::int64_t first = 0;
    std::vector<double> weights;
  };

  std::int64_t outputs = 0;
  std::function<Taps(std::int64_t output)> taps_of;
};

/// The map as a band matrix. Each group of outputs shares one range of inputs, with zeros where an
/// output does not reach, so that a kernel loads each input once for the whole group.
struct BandedWeights {
  struct Band {
    int first = 0, count = 0;
    /// Input `first + k` has `weights[offset + k * group + i]` in the group's output `i`.
    std::int64_t offset = 0;
  };

  std::vector<Band> bands;
  std::vector<float> weights;

  /// The last group is filled up with copies of the last output.
  BandedWeights(const AxisMap& map, int group) {
    std::vector<AxisMap::Taps> taps(group);
    for (std::int64_t start = 0; start < map.outputs; start += group) {
      for (int i = 0; i < group; ++i) taps[i] = map.taps_of(std::min(start + i, map.outputs - 1));
      const std::int64_t first = taps.front().first;
      const std::int64_t count = taps.back().first + std::ssize(taps.back().weights) - first;
      const Band band{static_cast<int>(first), static_cast<int>(count), std::ssize(weights)};
      weights.resize(band.offset + count * group);
      for (int i = 0; i < group; ++i) {
        std::int64_t place = band.offset + (taps[i].first - first) * group + i;
        for (const double weight : taps[i].weights) {
          weights.at(place) = static_cast<float>(weight);
          place += group;
        }
      }
      bands.push_back(band);
    }
  }
};

}  // namespace pixbench
