// The naive median costs O(radius^2) per pixel, which is too slow for checking a case of benchmark
// size. This one costs O(radius): it ranks a tile's pixels once, and keeps the sliding window as a
// set of ranks.

#include <algorithm>
#include <bit>
#include <vector>

#include <pixbench/variant.h>

#include "suites/median.h"

namespace pixbench {
namespace {

/// A set of distinct ranks. Each selection starts from the previous result, which is usually close.
class RankSet {
 public:
  explicit RankSet(std::size_t ranks) : words_(ranks / 64 + 1) {}

  void insert(std::uint32_t rank) {
    words_[rank / 64] |= std::uint64_t{1} << (rank % 64);
    below_cursor_ += static_cast<int>(rank / 64 < cursor_);
  }

  void erase(std::uint32_t rank) {
    words_[rank / 64] &= ~(std::uint64_t{1} << (rank % 64));
    below_cursor_ -= static_cast<int>(rank / 64 < cursor_);
  }

  /// Returns the member that has exactly `n` smaller members.
  std::size_t select(int n) {
    while (below_cursor_ > n) below_cursor_ -= std::popcount(words_[--cursor_]);
    while (below_cursor_ + std::popcount(words_[cursor_]) <= n) {
      below_cursor_ += std::popcount(words_[cursor_++]);
    }
    std::uint64_t word = words_[cursor_];
    for (int skipped = below_cursor_; skipped < n; ++skipped) word &= word - 1;
    return cursor_ * 64 + std::countr_zero(word);
  }

 private:
  std::vector<std::uint64_t> words_;
  std::size_t cursor_ = 0;
  int below_cursor_ = 0;
};

struct Tile {
  std::int64_t x, y, plane;
  int width, height;
};

template <class T>
void filter_tile(const ConstView& input, const View& output, const Tile& tile, int radius) {
  const int side = 2 * radius + 1;
  const int span = tile.width + side - 1;
  std::vector<std::pair<T, std::uint32_t>> sorted;
  for (int y = -radius; y < tile.height + radius; ++y) {
    for (int x = -radius; x < tile.width + radius; ++x) {
      sorted.emplace_back(input.nearest<T>(tile.x + x, tile.y + y, tile.plane), sorted.size());
    }
  }
  std::sort(sorted.begin(), sorted.end());
  std::vector<std::uint32_t> ranks(sorted.size());
  for (std::size_t rank = 0; rank < sorted.size(); ++rank) ranks[sorted[rank].second] = rank;

  for (int x = 0; x < tile.width; ++x) {
    RankSet window(ranks.size());
    for (int y = 1 - side; y < tile.height; ++y) {
      for (int i = x; i < x + side; ++i) window.insert(ranks[(y + side - 1) * span + i]);
      if (y < 0) continue;
      output.at<T>(tile.x + x, tile.y + y, tile.plane) =
          sorted[window.select(side * side / 2)].first;
      for (int i = x; i < x + side; ++i) window.erase(ranks[y * span + i]);
    }
  }
}

void median_by_ranks(Inputs inputs, Outputs outputs, int radius, Context& context) {
  const ConstView& input = inputs[0];
  const std::int64_t side = std::max(16, 4 * radius);
  const std::int64_t bands = (input.height + side - 1) / side;
  context.parallel_for(bands * input.planes, [&](std::int64_t index, int /*thread*/) {
    const std::int64_t y = index % bands * side;
    for (std::int64_t x = 0; x < input.width; x += side) {
      const Tile tile{x, y, index / bands, static_cast<int>(std::min(side, input.width - x)),
                      static_cast<int>(std::min(side, input.height - y))};
      with_sample_type(input.type,
                       [&]<class T>(T) { filter_tile<T>(input, outputs[0], tile, radius); });
    }
  });
}

const Registration registration = register_variant(
    median_suite(),
    {.name = "reference/sliding_ranks",
     .role = Role::oracle,
     .prepare = [](const Shapes&, const MedianParams& params, Context&) -> Prepared {
       return [params](Inputs inputs, Outputs outputs, Context& context) {
         median_by_ranks(inputs, outputs, params.radius, context);
       };
     }});

}  // namespace
}  // namespace pixbench
