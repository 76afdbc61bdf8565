#pragma once

#include <algorithm>
#include <limits>
#include <optional>

#include <opencv2/core.hpp>

#include <pixbench/variant.h>

namespace pixbench {

inline const Registration opencv_version = register_library("opencv", CV_VERSION);

/// One plane of a view, without a copy.
inline cv::Mat as_mat(const ConstView& view, std::int64_t plane) {
  const int type = with_pixel_type(view.type, []<class T>(T) -> int {
    if constexpr (std::is_same_v<T, std::uint32_t>) {
      return CV_32S;
    } else {
      return cv::traits::Type<T>::value;
    }
  });
  return {static_cast<int>(view.height), static_cast<int>(view.width), type,
          const_cast<std::byte*>(view.raw_row(0, plane)),
          static_cast<std::size_t>(view.row_stride * pixel_bytes(view.type))};
}

/// A kernel that calls `function(inputs, outputs, plane)` for each plane, with OpenCV allowed as
/// many threads as the case has.
template <class Function>
Kernel on_each_plane(const Context& context, Function function) {
  cv::setNumThreads(context.threads());
  return [function](Inputs inputs, Outputs outputs, Context&) mutable {
    for (std::int64_t plane = 0; plane < inputs[0].planes; ++plane)
      function(inputs, outputs, plane);
  };
}

/// Declines a plane whose byte offsets overflow an `int`, which OpenCV uses for many offsets.
template <class Params>
std::optional<Decline> screen_offsets(Inputs inputs, Outputs outputs, const Params& /*params*/) {
  const auto fits = [](const ConstView& view) {
    return view.plane_stride * pixel_bytes(view.type) <= std::numeric_limits<int>::max();
  };
  if (std::all_of(inputs.begin(), inputs.end(), fits) &&
      std::all_of(outputs.begin(), outputs.end(), fits))
    return std::nullopt;
  return Decline{"a plane spans more than 2^31 bytes, past OpenCV's 32-bit offsets"};
}

}  // namespace pixbench
