// Pyramid level 0. Its stack of remapped images is never stored. Level 1 is computed directly from
// table look-ups, and level 0's own blend of two intensity levels comes from a polynomial.
#if defined(PIXBENCH_LAPLACIAN_BASE) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXBENCH_LAPLACIAN_BASE
#undef PIXBENCH_LAPLACIAN_BASE
#else
#define PIXBENCH_LAPLACIAN_BASE
#endif

#include <cmath>

#include "variants/local_laplacian/highway_detail-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE::laplacian {

inline constexpr float full_luma = 65535000;

HWY_INLINE Floats luma_of(Ints red, Ints green, Ints blue) {
  return hn::ConvertTo(float_tag, red * hn::Set(int_tag, 299) + green * hn::Set(int_tag, 587) +
                                      blue * hn::Set(int_tag, 114));
}

/// The remapping term, as a table and as a polynomial. All threads share them.
struct Remap {
  /// The number of intensity levels that one load fetches.
  static constexpr std::int64_t group = std::min<std::int64_t>(float_lanes, 8);

  explicit Remap(const LocalLaplacianParams& params) : top(params.levels - 1) {
    const double gain = params.alpha / top;
    for (std::int64_t first = 0; first <= top; first += group) {
      for (int index = 0; index <= 256 * top; ++index) {
        for (std::int64_t k = first; k < first + group; ++k) {
          const double t = index / 256.0 - static_cast<double>(k);
          const double value = gain * t * std::exp(-t * t / 2) / 64;
          // Denormals would be slow.
          table.push_back(std::abs(value) < 1e-20 ? 0 : static_cast<float>(value));
        }
      }
    }
    double term = gain * std::exp(-0.25);
    for (int power = 0; power < std::ssize(series); term *= -0.5 / ++power)
      series[power] = static_cast<float>(term);
  }

  /// Evaluates the remapping term for t in [-1, 1].
  [[nodiscard]] HWY_INLINE Floats near(Floats t) const {
    const Floats square = hn::MulAdd(t, t, splat(-0.5F));
    Floats sum = splat(series.back());
    for (int power = static_cast<int>(series.size()) - 2; power >= 0; --power)
      sum = hn::MulAdd(sum, square, splat(series[power]));
    return sum * t;
  }

  int top;
  /// Indexed by group, then quantised luma (idx), then intensity level k. The values are already
  /// divided by 64, the sum of the weights of `down`.
  AlignedVector<float> table;
  /// The power series of remap(t) / t in (t^2 - 1/2). Its truncation error is below f32 rounding.
  std::array<float, 7> series{};
};

/// Holds the most recent rows of level 0 of a block.
class Base {
 public:
  Base(std::shared_ptr<const Remap> remap, std::int64_t width)
      : remap_(std::move(remap)),
        pitch_(round_up(width, 32) + 32),
        spare_(3 * pitch_),
        places_(4 * pitch_),
        carried_(pitch_ / 2 * round_up(remap_->top + 1, group)),
        packed_(pitch_ / 2 * group) {}

  [[nodiscard]] std::int64_t bytes() const { return bytes_of(spare_, places_, carried_, packed_); }

  /// Fills row `row` of `ring` from the `count` image pixels that start at (x, y).
  void read_row(const ConstView& input, std::int64_t x, std::int64_t y, std::int64_t count,
                std::int64_t row, Ring& ring) {
    count = round_up(count, float_lanes);
    std::array<const std::uint16_t*, 3> channels{};
    for (int c = 0; c < 3; ++c)
      channels[c] = extended_row(input, x, y, c, count, &spare_[c * pitch_]);
    const int top = remap_->top;
    const Floats to_index = splat(static_cast<float>(256.0 * top / 65535000));
    const Floats to_intensity = splat(static_cast<float>(top / 65535000.0));
    float* intensity = ring.row(row);
    std::int32_t* places = places_of(row);
    for (std::int64_t i = 0; i < count; i += float_lanes) {
      const auto channel = [&](int c) {
        return hn::PromoteTo(
            int_tag, hn::LoadU(hn::Rebind<std::uint16_t, decltype(int_tag)>(), channels[c] + i));
      };
      const Floats luma = luma_of(channel(0), channel(1), channel(2));
      store(luma * to_intensity, intensity + i);
      const Ints index = hn::Min(truncate(luma * to_index), hn::Set(int_tag, 256 * top));
      hn::Store(hn::ShiftLeft < group == 8 ? 3 : 2 > (index), int_tag, places + i);
    }
  }

  /// Downsamples the stack's rows `row` and `row + 1`, which complete one row of level 1 and begin
  /// the next. A vector holds several intensity levels of one of the `count` pixels, so no gather
  /// is needed. `ahead` is prefetched during the work.
  HWY_FLATTEN void reduce_stack(std::int64_t row, std::int64_t count, Ring& coarse,
                                Prefetcher ahead) {
    const hn::CappedTag<float, group> tag;
    const auto three = hn::Set(tag, 3);
    const RowPair<const std::int32_t> places{places_of(row), places_of(row + 1)};
    float* packed = packed_.data();
    for (std::int64_t first = 0; first <= remap_->top; first += group) {
      const float* table = &remap_->table[first * (256 * remap_->top + 1)];
      float* carried = &carried_[first * pitch_ / 2];
      const auto term = [&](int j, std::int64_t x) { return hn::Load(tag, table + places[j][x]); };
      hn::Vec<decltype(tag)> even[2] = {term(0, 0), term(1, 0)}, odd[2] = {term(0, 1), term(1, 1)};
      for (std::int64_t chunk = 0; chunk < count; chunk += 4) {
        ahead.advance(2);
#pragma GCC unroll 4
        for (std::int64_t x = chunk; x < chunk + 4; ++x) {
          hn::Vec<decltype(tag)> sums[2];
          for (int j = 0; j < 2; ++j) {
            const auto next_even = term(j, 2 * x + 2), next_odd = term(j, 2 * x + 3);
            sums[j] = hn::MulAdd(odd[j] + next_even, three, even[j] + next_odd);
            even[j] = next_even;
            odd[j] = next_odd;
          }
          hn::Store(hn::MulAdd(sums[0], three, hn::Load(tag, carried + x * group)) + sums[1], tag,
                    packed + x * group);
          hn::Store(hn::MulAdd(sums[1], three, sums[0]), tag, carried + x * group);
        }
      }
      if (row > 0) unpack(count, coarse.row(row / 2 - 1, 1 + first), coarse.pitch());
    }
  }

  /// Returns the `own_blend` function that `write_detail` needs, for the rows `row` and `row + 1`
  /// from column `offset` on.
  [[nodiscard]] auto own_blend(std::int64_t row, std::int64_t offset) {
    const RowPair<const std::int32_t> places{places_of(row) + offset, places_of(row + 1) + offset};
    return [places, &remap = *remap_](std::int64_t x, const Quad& intensity, LevelSpan /*span*/) {
      const auto own = [&](int i) {
        const Floats level =
            hn::Min(hn::Floor(intensity[i]), splat(static_cast<float>(remap.top - 1)));
        const Floats place =
            hn::ConvertTo(float_tag, hn::LoadU(int_tag, places[i / 2] + x + i % 2 * float_lanes));
        const Floats t = hn::MulSub(place, splat(1.0F / (256 * group)), level);
        return lerp(remap.near(t), remap.near(t - splat(1)), intensity[i] - level);
      };
      return Quad{{own(0), own(1), own(2), own(3)}};
    };
  }

 private:
  static constexpr std::int64_t group = Remap::group;

  std::int32_t* places_of(std::int64_t row) { return &places_[row % 4 * pitch_]; }

  /// Transposes from one vector of intensity levels per pixel to one plane per intensity level.
  void unpack(std::int64_t count, float* planes, std::int64_t pitch) const {
    const float* packed = packed_.data();
    for (std::int64_t x = 0; x < count; x += float_lanes) {
      for (std::int64_t k = 0; k < group; k += 4) {
        Floats levels[4];
        for (int i = 0; i < 4; ++i)
          levels[i] = load_blocks(float_tag, [&](std::int64_t block) {
            return packed + (x + 4 * block + i) * group + k;
          });
        transpose_blocks(levels);
        for (int i = 0; i < 4; ++i) store(levels[i], planes + (k + i) * pitch + x);
      }
    }
  }

  std::shared_ptr<const Remap> remap_;
  std::int64_t pitch_;
  AlignedVector<std::uint16_t> spare_;
  /// Each pixel's offset into one group's part of the remap table.
  AlignedVector<std::int32_t> places_;
  /// The contribution of the last two rows to the next row of level 1.
  AlignedVector<float> carried_;
  AlignedVector<float> packed_;
};

}  // namespace pixbench::HWY_NAMESPACE::laplacian
HWY_AFTER_NAMESPACE();

#endif
