#pragma once

// Hierarchical tiling, after Sugy (2025). First sort the core, which is the pixels that all windows
// of a tile share. Then halve the tile recursively. Each half merges in the strip of pixels that
// its own windows also share, and drops the values that can no longer be a median.

#include <array>
#include <compare>
#include <map>

#include "variants/median/networks/lists.h"

namespace pixbench::networks {

struct Span {
  int begin = 0;
  int end = 0;

  [[nodiscard]] int length() const { return end - begin; }
  // NOLINTNEXTLINE(modernize-use-nullptr): a false alarm on defaulted comparisons.
  friend auto operator<=>(const Span&, const Span&) = default;
};

/// A span of columns and a span of rows. The window of the tile's first output starts at (0, 0).
using Area = std::array<Span, 2>;

/// Each side is a power of two, and no longer than the window's.
struct Tile {
  int width = 1;
  int height = 1;
};

/// `Builder` must have `merge`, and `sort_pixels` for an area of up to `most_sorted_at_once`
/// pixels.
template <class Builder>
class Tiler {
 public:
  Tiler(Builder& builder, int radius, Tile tile)
      : builder_(builder),
        side_(2 * radius + 1),
        tile_(tile),
        medians_(std::size_t{1} * tile.width * tile.height) {}

  /// Supplies the values of an area that the caller has already sorted.
  void provide(const Area& area, const List& sorted) { sorted_[area] = sorted; }

  /// Returns the tile's medians, row by row.
  List medians() {
    const Area outputs{{{0, tile_.width}, {0, tile_.height}}};
    const Area core{core_of(outputs[0]), core_of(outputs[1])};
    const int unseen = side_ * side_ - pixels_in(core);
    if (is_leaf(core)) {
      descend(outputs, candidates(sorted(core), {}, unseen), unseen);
    } else {
      const auto [first, second] = halves_of(core);
      const List sorted_first = sorted(first);
      descend(outputs, candidates(sorted_first, sorted(second), unseen), unseen);
    }
    return medians_;
  }

 private:
  static int pixels_in(const Area& area) { return area[0].length() * area[1].length(); }

  /// Returns the span that the windows of all these outputs have in common.
  [[nodiscard]] Span core_of(Span outputs) const {
    return {outputs.end - 1, outputs.begin + side_};
  }

  [[nodiscard]] bool is_leaf(const Area& area) const {
    return sorted_.contains(area) || pixels_in(area) <= Builder::most_sorted_at_once;
  }

  /// Splits an area lengthwise, at an even number of lines, so that other strips can reuse the same
  /// sorted lines and pairs.
  static std::array<Area, 2> halves_of(const Area& area) {
    std::size_t axis = area[0].length() < area[1].length() ? 0 : 1;
    if (area[axis].length() == 1) axis = 1 - axis;
    const int length = area[axis].length();
    std::array<Area, 2> halves{area, area};
    halves[0][axis].end = halves[1][axis].begin =
        area[axis].begin + (length == 2 ? 1 : (length + 2) / 4 * 2);
    return halves;
  }

  const List& joined(const Area& area, const List& a, const List& b) {
    return sorted_[area] = builder_.merge({a, b, {0, pixels_in(area)}});
  }

  const List& sorted(const Area& area) {
    if (const auto known = sorted_.find(area); known != sorted_.end()) return known->second;
    if (is_leaf(area)) return sorted_[area] = builder_.sort_pixels(area);
    const auto [first, second] = halves_of(area);
    const List& sorted_first = sorted(first);
    return joined(area, sorted_first, sorted(second));
  }

  /// Returns the part of the core of `half` that is not in the core of `whole`.
  [[nodiscard]] Span gain_of(Span half, Span whole) const {
    return half.begin == whole.begin ? Span{core_of(half).begin, core_of(whole).begin}
                                     : Span{core_of(whole).end, core_of(half).end};
  }

  /// Returns the sorted pixels that lie in `lines` on `axis`, and in the core of `outputs` on the
  /// other axis. It starts from the shorter strip of the enclosing part of the tile, and merges in
  /// the missing corner.
  const List& strip(std::size_t axis, Span lines, Span outputs) {
    const auto with = [&](Span other) {
      return axis == 0 ? Area{lines, other} : Area{other, lines};
    };
    const Area area = with(core_of(outputs));
    if (outputs.length() == (axis == 0 ? tile_.height : tile_.width) || sorted_.contains(area))
      return sorted(area);
    const int begin = outputs.begin / (2 * outputs.length()) * 2 * outputs.length();
    const Span whole{begin, begin + 2 * outputs.length()};
    const List& shorter = strip(axis, lines, whole);
    return joined(area, shorter, sorted(with(gain_of(outputs, whole))));
  }

  /// With `unseen` values still to come, only the middle `unseen` + 1 can be the median.
  List candidates(const List& a, const List& b, int unseen) {
    const int count = size_of(a) + size_of(b);
    const int kept = std::min(count, unseen + 1);
    return builder_.merge({a, b, {(count - kept) / 2, kept}});
  }

  void descend(const Area& outputs, const List& middle, int unseen) {
    if (pixels_in(outputs) == 1) {
      medians_[outputs[1].begin * tile_.width + outputs[0].begin] = middle.front();
      return;
    }
    const std::size_t axis = outputs[0].length() > outputs[1].length() ? 0 : 1;
    const Span whole = outputs[axis];
    const int centre = whole.begin + whole.length() / 2;
    for (const Span half : {Span{whole.begin, centre}, Span{centre, whole.end}}) {
      const List& gained = strip(axis, gain_of(half, whole), outputs[1 - axis]);
      Area part = outputs;
      part[axis] = half;
      descend(part, candidates(middle, gained, unseen - size_of(gained)), unseen - size_of(gained));
    }
  }

  Builder& builder_;
  int side_;
  Tile tile_;
  std::map<Area, List> sorted_;
  List medians_;
};

}  // namespace pixbench::networks
