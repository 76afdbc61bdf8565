// The second stage blurs the grid by [1 4 6 4 1] along all three axes. The blur along y reads a
// ring buffer of five rows.
#if defined(PIXBENCH_GRID_BLUR) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXBENCH_GRID_BLUR
#undef PIXBENCH_GRID_BLUR
#else
#define PIXBENCH_GRID_BLUR
#endif

#include "variants/bilateral_grid/highway_layout.h"
#include "variants/highway_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE::grid {

class Blurrer {
 public:
  explicit Blurrer(const GridLayout& layout)
      : cell_floats_(layout.cell_floats),
        pitch_(layout.row_floats()),
        along_z_(pitch_),
        ring_(taps * pitch_) {}

  [[nodiscard]] std::int64_t scratch_bytes() const { return bytes_of(along_z_, ring_); }

  /// Blurs the next row of sums along z and x, into the ring. The result is two cells shorter than
  /// `cells` at each end.
  void push(const std::int32_t* sums, std::int64_t cells) {
    const float* along_z = along_z_.data();
    const std::int64_t cell = cell_floats_;
    blur(cells * cell, along_z_.data(), [&](std::int64_t i, std::int64_t tap) {
      return hn::ConvertTo(float_tag, hn::LoadU(int_tag, sums + i + 2 * tap));
    });
    count_ = (cells - 4) * cell;
    blur(count_, &ring_[pushed_++ % taps * pitch_],
         [&](std::int64_t i, std::int64_t tap) { return load(along_z + i + tap * cell); });
  }

  /// Blurs the last five rows along y, which finishes the middle one.
  void finish(float* to) const {
    const float* rows[taps];
    for (int tap = 0; tap < taps; ++tap) rows[tap] = &ring_[(pushed_ + tap) % taps * pitch_];
    blur(count_, to, [&](std::int64_t i, std::int64_t tap) { return load(rows[tap] + i); });
  }

 private:
  static constexpr int taps = 5;

  template <class Tap>
  HWY_INLINE static void blur(std::int64_t count, float* to, Tap tap) {
    for (std::int64_t i = 0; i < count; i += float_lanes) {
      const Floats outer = hn::MulAdd(tap(i, 2), splat(6), tap(i, 0) + tap(i, 4));
      store(hn::MulAdd(tap(i, 1) + tap(i, 3), splat(4), outer), to + i);
    }
  }

  std::int64_t cell_floats_;
  std::int64_t pitch_;
  std::int64_t count_ = 0;
  std::int64_t pushed_ = 0;
  AlignedVector<float> along_z_;
  AlignedVector<float> ring_;
};

}  // namespace pixbench::HWY_NAMESPACE::grid
HWY_AFTER_NAMESPACE();

#endif
