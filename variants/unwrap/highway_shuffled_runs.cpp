// The windows of one band of rows are consecutive in the output, and are copied in runs of a few
// kilobytes. A run in the middle of the image goes straight from the input to the output. One that
// reaches an edge reads a padded copy, and one that cannot be stored as whole vectors is staged.
// A transposed output has a row for each pixel of a window, which is a run of 1x1 windows.

#include "suites/unwrap.h"
#include "variants/highway_support.h"
#include "variants/knob_trials.h"
#include "variants/stores.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/unwrap/highway_shuffled_runs.cpp"
#include <hwy/foreach_target.h>

#include "variants/highway_pixels-inl.h"
#include "variants/unwrap/highway_window_copier-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {
namespace {

using std::int64_t;

using Byte = WindowCopier::Byte;

class BandUnwrapper {
 public:
  BandUnwrapper(const Shape& input, const UnwrapParams& params, bool streams, bool prefetches)
      : p_(params),
        size_(static_cast<int>(pixel_bytes(input.type))),
        streams_(streams),
        prefetches_(prefetches),
        across_(params.windows_across(input.width)),
        copier_(is_transposed() ? size_ : p_.window_x * size_, is_transposed() ? 1 : p_.window_y,
                p_.stride_x * size_) {
    // Runs are whole cache lines, so that all of a band's are aligned if its first is.
    const int64_t unit = std::lcm(
        copier_.group(), cache_line_bytes / std::gcd(copier_.window_bytes(), cache_line_bytes));
    const int64_t wanted =
        (16 << 10) / std::max<int64_t>(copier_.window_bytes(), int64_t{p_.stride_x} * size_) + 1;
    run_ = copier_.writes_whole_vectors() ? std::max(wanted / unit, int64_t{1}) * unit : wanted;
    const int64_t pitch = (ceil_div(span_of(run_), cache_line_bytes) | 1) * cache_line_bytes;
    copier_.set_pitch(in_padded_, pitch);
    padded_.resize(p_.window_y * pitch);
    staged_.resize(run_ * copier_.window_bytes() + WindowCopier::block);
  }

  void operator()(const ConstView& input, const View& output, int64_t band, int64_t plane) {
    copier_.set_pitch(in_image_, input.row_stride * size_);
    const int64_t top = band * p_.stride_y - p_.pad_y;
    for (int64_t first = 0; first < across_; first += run_) {
      const int64_t count = std::min(run_, across_ - first),
                    whole = round_up(count, copier_.group());
      const int64_t left = (first * p_.stride_x - p_.pad_x) * size_;
      const bool is_inside = left >= 0 && left + span_of(whole) <= input.row_bytes() && top >= 0 &&
                             top + p_.window_y <= input.height;
      const Byte* from = is_inside ? reinterpret_cast<const Byte*>(input.raw_row(top, plane)) + left
                                   : pad(input, left, top, plane, span_of(whole));
      const WindowCopier::Offsets& offsets = is_inside ? in_image_ : in_padded_;
      const int64_t window = band * across_ + first;
      // The next band's new rows are fetched in their own order, which memory serves faster.
      const int64_t new_bytes = int64_t{p_.stride_x} * size_ * std::min(p_.stride_y, p_.window_y);
      ahead_ = {input.raw_row(0, plane),
                (top + std::max(p_.stride_y, p_.window_y)) * in_image_.pitch + first * new_bytes,
                is_transposed() || !prefetches_
                    ? 0
                    : ceil_div(new_bytes * WindowCopier::lanes, copier_.window_bytes())};
      const auto row = [&](int64_t y) { return reinterpret_cast<Byte*>(output.raw_row(y, plane)); };
      if (is_transposed()) {
        for (int k = 0; k < output.height; ++k)
          copy_run(from + k / p_.window_x * offsets.pitch + int64_t{k % p_.window_x} * size_,
                   offsets, count, row(k) + window * size_);
      } else if (output.row_stride == output.width) {
        copy_run(from, offsets, count, row(window));
      } else {
        copier_.copy<false>(from, offsets, whole, staged_.data(), ahead_);
        for (int64_t i = 0; i < count; ++i)
          std::memcpy(row(window + i), &staged_[i * copier_.window_bytes()],
                      copier_.window_bytes());
      }
    }
  }

 private:
  [[nodiscard]] bool is_transposed() const { return p_.transposed != 0; }

  /// The bytes of each row that a copy of so many windows may read.
  [[nodiscard]] int64_t span_of(int64_t windows) const {
    return ((windows - 1) * p_.stride_x + p_.window_x) * size_ + copier_.overrun();
  }

  const Byte* pad(const ConstView& input, int64_t left, int64_t top, int64_t plane, int64_t bytes) {
    const int64_t begin = std::clamp<int64_t>(-left, 0, bytes),
                  end = std::clamp(input.row_bytes() - left, begin, bytes);
    for (int j = 0; j < p_.window_y; ++j) {
      Byte* to = &padded_[j * in_padded_.pitch];
      const bool has_pixels = top + j >= 0 && top + j < input.height && end > begin;
      std::memset(to, 0, has_pixels ? begin : bytes);
      if (!has_pixels) continue;
      std::memcpy(to + begin, input.raw_row(top + j, plane) + left + begin, end - begin);
      std::memset(to + end, 0, bytes - end);
    }
    return padded_.data();
  }

  void copy_run(const Byte* from, const WindowCopier::Offsets& offsets, int64_t count, Byte* to) {
    const int64_t bytes = count * copier_.window_bytes();
    if (copier_.writes_whole_vectors() && count % copier_.group() == 0) {
      if (!streams_) return copier_.copy<false>(from, offsets, count, to, ahead_);
      if (pixels_before_line(to) == 0) return copier_.copy<true>(from, offsets, count, to, ahead_);
    }
    copier_.copy<false>(from, offsets, round_up(count, copier_.group()), staged_.data(), ahead_);
    if (streams_) return stream_bytes(staged_.data(), to, bytes);
    std::memcpy(to, staged_.data(), bytes);
  }

  UnwrapParams p_;
  /// The bytes of a pixel.
  int size_;
  bool streams_, prefetches_;
  int64_t across_, run_ = 0;
  WindowCopier copier_;
  WindowCopier::Offsets in_image_, in_padded_;
  WindowCopier::Ahead ahead_{};
  AlignedVector<Byte> padded_, staged_;
};

Kernel shuffled_runs(const Shapes& shapes, const UnwrapParams& params, Context& context) {
  const auto make = [&](const KnobValues& knobs) -> Kernel {
    const BandUnwrapper model(shapes.inputs[0], params, knobs.at("stores") == "streamed",
                              knobs.at("prefetch") == "next_band");
    return [unwrappers = std::make_shared<std::vector<BandUnwrapper>>(context.threads(), model),
            bands = params.windows_down(shapes.inputs[0].height)](Inputs inputs, Outputs outputs,
                                                                  Context& on) {
      in_runs(bands * inputs[0].planes, 2 * outputs[0].shape().bytes(), on,
              [&](int64_t begin, int64_t end, int thread) {
                for (int64_t band = begin; band < end; ++band)
                  (*unwrappers)[thread](inputs[0], outputs[0], band % bands, band / bands);
                hwy::FlushStream();
              });
    };
  };
  const char* stores = is_worth_streaming(shapes.outputs[0].bytes()) ? "streamed" : "cached";
  return KnobTrials(shapes, context, {{"stores", stores}, {"prefetch", "next_band"}}, make)
      .choose({"stores", "prefetch"});
}

}  // namespace
}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixbench {

static const Registration registration = register_highway_variant(
    unwrap_suite(),
    {.name = "shuffled_runs",
     .idea = "Whole output vectors from 16-byte loads, or from byte shuffles that are planned for "
             "the window.",
     .prepare = [](const Shapes& shapes, const UnwrapParams& params, Context& context) -> Prepared {
       return PIXBENCH_FOR_ISA(context, shuffled_runs)(shapes, params, context);
     },
     .knobs = {streaming_knob(),
               {"prefetch", {"none", "next_band"}, "the input that is asked for ahead"}}});

}  // namespace pixbench
#endif
