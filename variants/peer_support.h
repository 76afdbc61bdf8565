// What the variants that call other libraries share.

#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include <pixbench/variant.h>

namespace pixbench {

/// Some consecutive rows of one plane.
struct PeerBand {
  int first = 0;
  int rows = 0;
  std::int64_t plane = 0;
};

/// Cuts each plane into a band for each thread, for a library that has no threads of its own.
class PeerBands {
 public:
  /// Unless the image is shorter, no band has fewer than `least_rows` rows.
  PeerBands(const Shape& image, const Context& context, int least_rows)
      : height_(image.height),
        planes_(image.planes),
        count_(std::clamp<std::int64_t>(image.height / least_rows, 1, context.threads())) {}

  [[nodiscard]] int most_rows() const { return static_cast<int>((height_ + count_ - 1) / count_); }

  /// Calls `work(band, thread)` for every band, on the harness's threads.
  template <class Work>
  void each(Context& context, const Work& work) const {
    context.parallel_for(count_ * planes_, [&](std::int64_t index, int thread) {
      const auto first = static_cast<int>(height_ * (index % count_) / count_);
      const auto end = static_cast<int>(height_ * (index % count_ + 1) / count_);
      work(PeerBand{first, end - first, index / count_}, thread);
    });
  }

 private:
  std::int64_t height_, planes_, count_;
};

/// The bytes from one row to the next. `screen_offsets` declines a view for which this overflows.
inline int step_of(const ConstView& view) {
  return static_cast<int>(view.row_stride * pixel_bytes(view.type));
}

/// Declines a plane whose byte offsets overflow an `int`, which most libraries use for them.
template <class Params>
std::optional<Decline> screen_offsets(Inputs inputs, Outputs outputs, const Params& /*params*/) {
  const auto fits = [](const ConstView& view) {
    return view.plane_stride * pixel_bytes(view.type) <= std::numeric_limits<int>::max();
  };
  if (std::all_of(inputs.begin(), inputs.end(), fits) &&
      std::all_of(outputs.begin(), outputs.end(), fits))
    return std::nullopt;
  return Decline{"a plane spans more than 2^31 bytes, past the library's 32-bit offsets"};
}

}  // namespace pixbench
