// The downsampling pass. A sweep takes a block through up to three pyramid levels at once, keeping
// four rows of each level in a ring buffer. It stores one plane of detail per level, and the full
// stack of intensity levels only where the next sweep starts.
//
// In this file, `halvings` identifies a level by the number of downsampling steps from it to the
// sweep's result.
#if defined(PIXBENCH_LAPLACIAN_SWEEP) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXBENCH_LAPLACIAN_SWEEP
#undef PIXBENCH_LAPLACIAN_SWEEP
#else
#define PIXBENCH_LAPLACIAN_SWEEP
#endif

#include "variants/local_laplacian/highway_base-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE::laplacian {

/// Block coordinates are in the sweep's result, level `first_level + levels`. They start at -2,
/// because a level is constant before that.
struct Sweep {
  static constexpr int most_levels = 3;
  static constexpr std::int64_t origin = -2;

  int first_level;
  int levels;
  Blocks blocks;

  /// Returns where the details of a block at `x` start, `halvings` levels finer. The offset arises
  /// because fine pixels are computed in pairs that lie between two coarse pixels.
  static std::int64_t detail_start(std::int64_t x, int halvings) {
    return (x + 1) * (1 << halvings) - 1;
  }
  /// Returns how many pixels before `detail_start` downsampling needs.
  static std::int64_t margin(int halvings) { return (2 << halvings) - 2; }
  /// Returns how many pixels to compute along an axis on which the block is `side` long.
  static std::int64_t extent(std::int64_t side, int halvings) {
    return (side + 3) * (1 << halvings) - 2;
  }
};

/// The data that is kept between the passes.
struct Pyramid {
  LocalLaplacianParams params;
  std::vector<Sweep> sweeps;
  /// Indexed by pyramid level.
  std::vector<StoredLevel> details;
  /// The result of each sweep except the last, which is the next sweep's input.
  std::vector<StoredLevel> stacks;
  /// Whether the finest level and the output are written with streaming stores.
  bool streams = false;
};

class Sweeper {
 public:
  Sweeper(const std::shared_ptr<const Remap>& remap, std::int64_t block_width)
      : top_(remap->top),
        base_(remap, Sweep::extent(block_width, Sweep::most_levels)),
        spare_(Sweep::extent(block_width, Sweep::most_levels) + 64) {
    for (int halvings = 0; halvings <= Sweep::most_levels; ++halvings)
      rings_.emplace_back(Sweep::extent(block_width, halvings),
                          1 + round_up(top_ + 1, Remap::group));
  }

  [[nodiscard]] std::int64_t bytes() const {
    std::int64_t sum = base_.bytes() + bytes_of(spare_);
    for (const Ring& ring : rings_) sum += ring.bytes();
    return sum;
  }

  void operator()(const ConstView& input, Pyramid& pyramid, std::size_t sweep, Block block) {
    block.x += Sweep::origin;
    block.y += Sweep::origin;
    job_ = {&input, &pyramid, sweep, pyramid.sweeps[sweep], block};
    for (int y = 0; y <= block.height; ++y) {
      make_row(0, y);
      if (y == block.height || sweep == pyramid.stacks.size()) continue;
      for (int plane = 0; plane < top_ + 2; ++plane)
        std::copy_n(rings_[0].row(y, plane), block.width,
                    pyramid.stacks[sweep].at(block.x, block.y + y, plane));
    }
    hwy::FlushStream();
  }

 private:
  struct Job {
    const ConstView* input;
    Pyramid* pyramid;
    std::size_t index;
    Sweep sweep;
    Block block;
  };

  [[nodiscard]] int level_of(int halvings) const {
    return job_.sweep.first_level + job_.sweep.levels - halvings;
  }
  [[nodiscard]] static std::int64_t corner(std::int64_t at, int halvings) {
    return Sweep::detail_start(at, halvings) - Sweep::margin(halvings);
  }

  /// Rows must be requested in order, starting from 0.
  void make_row(int halvings, std::int64_t y) {
    if (halvings == job_.sweep.levels) return read_row(halvings, y);
    const int finer = halvings + 1;
    const bool from_base = level_of(finer) == 0;
    const std::int64_t count = Sweep::extent(job_.block.width, halvings);
    for (std::int64_t row = y == 0 ? 0 : 2 * y + 2; row < 2 * y + 4; row += 2) {
      make_row(finer, row);
      make_row(finer, row + 1);
      if (from_base) base_.reduce_stack(row, count, rings_[halvings], next_rows(finer, row + 2));
    }
    for (int plane = 0; plane < (from_base ? 1 : top_ + 2); ++plane)
      reduce_row(rings_[finer], 2 * y, plane, count, spare_.data(), rings_[halvings].row(y, plane));
    const std::int64_t own_row = 2 * y - Sweep::margin(finer);
    if (own_row >= 0 && own_row < job_.block.height << finer) finish_rows(finer, 2 * y);
  }

  void read_row(int halvings, std::int64_t row) {
    const std::int64_t x = corner(job_.block.x, halvings);
    const std::int64_t y = corner(job_.block.y, halvings) + row;
    const std::int64_t count = Sweep::extent(job_.block.width, halvings);
    if (job_.index == 0) return base_.read_row(*job_.input, x, y, count, row, rings_[halvings]);
    const ConstView stack = job_.pyramid->stacks[job_.index - 1].view();
    for (int plane = 0; plane < stack.planes; ++plane)
      copy_extended_row(stack, x - Sweep::origin, y - Sweep::origin, plane, count,
                        rings_[halvings].row(row, plane));
  }

  /// Returns a prefetcher for the input pixels of the rows `row` and `row + 1`.
  [[nodiscard]] Prefetcher next_rows(int halvings, std::int64_t row) const {
    const ConstView& input = *job_.input;
    const std::int64_t y = corner(job_.block.y, halvings) + row;
    const std::int64_t x =
        std::clamp<std::int64_t>(corner(job_.block.x, halvings), 0, input.width - 1);
    if (y < 0 || y + 1 >= input.height) return {};
    return {input, {x, y, 0, static_cast<int>(Sweep::extent(job_.block.width, halvings)), 2}, 3};
  }

  /// Writes the details of the rows `row` and `row + 1`. The coarse rows around them must exist.
  void finish_rows(int halvings, std::int64_t row) {
    const LocalLaplacianParams& params = job_.pyramid->params;
    const int level = level_of(halvings);
    const bool is_last = level == params.pyramid - 1;
    const std::int64_t margin = Sweep::margin(halvings);
    Ring& fine = rings_[halvings];
    Ring& coarse = rings_[halvings - 1];
    StoredLevel& detail = job_.pyramid->details[level];
    const std::int64_t x = Sweep::detail_start(job_.block.x, halvings);
    const std::int64_t y = corner(job_.block.y, halvings) + row;
    const DetailRows rows{
        .fine = {fine.row(row) + margin, fine.row(row + 1) + margin},
        .coarse = {coarse.row(row / 2 - 1) + margin / 2 - 1, coarse.row(row / 2) + margin / 2 - 1},
        .coarse_pitch = coarse.pitch(),
        .to = {detail.at(x, y), detail.at(x, y + 1)},
        .count = job_.block.width << halvings,
        .top = top_,
        .intensity_share = static_cast<float>(
            ((level == 0 ? params.beta : 0) + (is_last ? 1 - params.beta : 0)) / top_),
        .is_last = is_last};
    if (level > 0) {
      write_detail<false>(
          rows, [&, pitch = fine.pitch()](std::int64_t at, const Quad& intensity, LevelSpan span) {
            return blend(intensity, span, [&](int k) {
              return Quad::from(rows.fine, (1 + k) * pitch + at, float_lanes);
            });
          });
    } else if (job_.pyramid->streams) {
      write_detail<true>(rows, base_.own_blend(row, margin));
    } else {
      write_detail<false>(rows, base_.own_blend(row, margin));
    }
  }

  int top_;
  Base base_;
  /// Indexed by `halvings`.
  std::vector<Ring> rings_;
  AlignedVector<float> spare_;
  Job job_{};
};

}  // namespace pixbench::HWY_NAMESPACE::laplacian
HWY_AFTER_NAMESPACE();

#endif
