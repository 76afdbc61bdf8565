#pragma once

// Code that the CPU stencils share: the division into blocks that step along z, and the taps in
// summation order.

#include "variants/highway_support.h"
#include "variants/stencil/terms.h"

namespace pixbench::stencil_on_cpu {

struct March {
  /// A block's `plane` is the index of a run of `run_planes` consecutive planes.
  Blocks blocks;
  std::int64_t run_planes;

  March(const Shape& volume, const Stencil& stencil, std::int64_t width, const Context& context)
      : March(volume, stencil, width, context, context.caches().second_level_bytes) {}

  /// Chooses the block height so that the planes in use at one time fit in a cache of that size,
  /// unless ghost rows would then make up most of the block.
  March(const Shape& volume, const Stencil& stencil, std::int64_t width, const Context& context,
        std::int64_t cache_bytes) {
    const std::int64_t threads = context.threads();
    // They take a third of it, since lines that are no longer needed stay there too.
    const std::int64_t cached_floats = cache_bytes / 3 / std::int64_t{sizeof(float)};
    const std::int64_t planes = 2 * stencil.depth[2] + 1;
    const std::int64_t ghost_rows = std::int64_t{2} * stencil.depth[1];
    const std::int64_t height =
        std::max(cached_floats / (planes * width) - ghost_rows, 8 + ghost_rows);
    blocks = Blocks::even(volume, {width, height}, {64, 1});

    const std::int64_t wanted_runs =
        threads == 1 ? 1 : ceil_div(2 * threads, blocks.across() * blocks.down());
    run_planes = std::max(ceil_div(volume.planes, wanted_runs), 4 * planes - 3);
    blocks.image.planes = ceil_div(volume.planes, run_planes);
  }
};

/// The taps grouped by weight. Each term applies its `weight` to the next `Term::taps` entries of
/// `taps`.
struct Terms {
  struct Term {
    float weight;
    int taps;
  };
  std::vector<Term> terms;
  std::vector<Stencil::Tap> taps;

  explicit Terms(const Stencil& stencil) {
    for (const auto& [weight, own] : taps_by_weight(stencil)) {
      taps.insert(taps.end(), own.begin(), own.end());
      terms.push_back({weight, static_cast<int>(own.size())});
    }
  }
};

}  // namespace pixbench::stencil_on_cpu
