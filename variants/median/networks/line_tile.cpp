#include "variants/median/networks/line_tile.h"

#include <stdexcept>

#include "variants/median/networks/tiling.h"

namespace pixbench::networks {
namespace {

struct MergingBuilder : NetworkBuilder {
  using NetworkBuilder::NetworkBuilder;

  static constexpr int most_sorted_at_once = 0;
  static List sort_pixels(const Area& /*area*/) { throw std::logic_error("every line is given"); }
};

}  // namespace

LineTile::LineTile(int radius, int windows) {
  const int side = 2 * radius + 1;
  NetworkBuilder sorter(side);
  sort_line = sorter.pruned_to(sorter.sort(numbered(0, side)));
  NetworkBuilder merger(2 * side);
  merge_lines =
      merger.pruned_to(merger.merge({numbered(0, side), numbered(side, side), {0, 2 * side}}));

  const int lines = side + windows - 1;
  const int pairs = lines / 2 - 1;
  MergingBuilder builder((lines + 2 * pairs) * side);
  Tiler tiler(builder, radius, {1, windows});
  for (int line = 0; line < lines; ++line)
    tiler.provide({{{0, side}, {line, line + 1}}}, numbered(line * side, side));
  for (int pair = 0; pair < pairs; ++pair)
    tiler.provide({{{0, side}, {2 * pair + 1, 2 * pair + 3}}},
                  numbered((lines + 2 * pair) * side, 2 * side));
  finish = builder.pruned_to(tiler.medians());
}

}  // namespace pixbench::networks
