// The gradient is memory-bound. Each output row is written in bursts of whole cache lines, while
// the next part of the input is prefetched.

#include "suites/gradient.h"
#include "variants/highway_support.h"
#include "variants/knob_trials.h"
#include "variants/stores.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/gradient/highway_streamed_rows.cpp"
#include <hwy/foreach_target.h>

#include "variants/highway_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {
namespace {

using std::int64_t;

constexpr int64_t line = cache_line_bytes / sizeof(float);

template <Stores Kind>
class RowGradient {
 public:
  RowGradient(const ConstView& input, Outputs outputs, int64_t y, int64_t plane)
      : above_(input.row<float>(std::max<int64_t>(y - 1, 0), plane)),
        middle_(input.row<float>(y, plane)),
        below_(input.row<float>(std::min(y + 1, input.height - 1), plane)),
        dx_(outputs[0].row<float>(y, plane)),
        dy_(outputs[1].row<float>(y, plane)),
        width_(input.width),
        dy_scale_(y == 0 || y == input.height - 1 ? 1.0F : 0.5F) {}

  HWY_INLINE void write() const {
    constexpr int64_t burst = streamed_burst_lines * line;
    // The lines between the first and the last are aligned, and have both neighbours in the row.
    const int64_t begin = std::min(pixels_before_line(dx_ + 1) + 1, width_);
    const int64_t end = begin + std::max<int64_t>(width_ - 1 - begin, 0) / line * line;
    write_edge(0, begin);
    const Floats half = splat(0.5F), scale = splat(dy_scale_);
    for (int64_t first = begin; first < end; first += burst) {
      const int64_t last = std::min(first + burst, end);
      write_lines(dx_, first, last, [&](int64_t x) {
        prefetch_near(below_ + x, burst * sizeof(float));
        return half * (load(middle_ + x + 1) - load(middle_ + x - 1));
      });
      write_lines(dy_, first, last,
                  [&](int64_t x) { return scale * (load(below_ + x) - load(above_ + x)); });
    }
    write_edge(end, width_);
  }

 private:
  template <class Compute>
  static HWY_INLINE void write_lines(float* to, int64_t first, int64_t last, Compute compute) {
    for (int64_t x = first; x < last; x += line) {
      if (Kind == Stores::prefetched)
        prefetch_near(to + x, streamed_burst_lines * cache_line_bytes);
      for (int64_t i = 0; i < line; i += float_lanes)
        put<Kind == Stores::streamed>(compute(x + i), to + x + i);
    }
  }

  /// Writes at most one line.
  HWY_INLINE void write_edge(int64_t first, int64_t last) const {
    alignas(cache_line_bytes) float across[line];
    for (int64_t x = first; x < last; ++x) {
      const int64_t left = std::max<int64_t>(x - 1, 0), right = std::min(x + 1, width_ - 1);
      across[x - first] = (right - left == 2 ? 0.5F : 1.0F) * (middle_[right] - middle_[left]);
    }
    if (last - first == line) {
      write_lines(dx_, first, last, [&](int64_t x) { return load(across + (x - first)); });
      write_lines(dy_, first, last, [&](int64_t x) {
        return splat(dy_scale_) * (load(below_ + x) - load(above_ + x));
      });
      return;
    }
    for (int64_t x = first; x < last; ++x) {
      dx_[x] = across[x - first];
      dy_[x] = dy_scale_ * (below_[x] - above_[x]);
    }
  }

  const float *above_, *middle_, *below_;
  float *dx_, *dy_;
  int64_t width_;
  float dy_scale_;
};

template <Stores Kind>
HWY_FLATTEN void write_rows(const ConstView& input, Outputs outputs, int64_t begin, int64_t end) {
  for (int64_t row = begin; row < end; ++row) {
    const int64_t y = row % input.height, plane = row / input.height;
    // Streaming needs both gradients' rows to start at the same place in a cache line.
    if (Kind == Stores::streamed && pixels_before_line(outputs[0].raw_row(y, plane)) !=
                                        pixels_before_line(outputs[1].raw_row(y, plane))) {
      RowGradient<Stores::prefetched>(input, outputs, y, plane).write();
    } else {
      RowGradient<Kind>(input, outputs, y, plane).write();
    }
  }
  if (Kind == Stores::streamed) hwy::FlushStream();
}

Kernel kernel_for(const KnobValues& knobs) {
  const Stores stores = stores_named(knobs.at("stores"));
  const auto write = stores == Stores::streamed ? write_rows<Stores::streamed>
                     : stores == Stores::cached ? write_rows<Stores::cached>
                                                : write_rows<Stores::prefetched>;
  return [write](Inputs inputs, Outputs outputs, Context& context) {
    in_runs(
        inputs[0].height * inputs[0].planes, 3 * inputs[0].shape().bytes(), context,
        [&](int64_t begin, int64_t end, int /*thread*/) { write(inputs[0], outputs, begin, end); });
  };
}

Kernel streamed_rows(const Shapes& shapes, Context& context) {
  return KnobTrials(shapes, context, {{"stores", usual_stores(shapes, context)}}, kernel_for)
      .choose({"stores"});
}

}  // namespace
}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixbench {

static const Registration registration = register_highway_variant(
    gradient_suite(),
    {.name = "streamed_rows",
     .idea = "Both gradients in one pass, with large outputs streamed in bursts of cache lines.",
     .prepare = [](const Shapes& shapes, const NoParams& /*params*/, Context& context) -> Prepared {
       return PIXBENCH_FOR_ISA(context, streamed_rows)(shapes, context);
     },
     .knobs = {stores_knob()}});

}  // namespace pixbench
#endif
