#pragma once

#include <algorithm>
#include <vector>

#include <opencv2/core.hpp>

#include "variants/peer_support.h"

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

inline cv::Mat as_mat(const ConstView& view, const PeerBand& band) {
  return as_mat(view, band.plane).rowRange(band.first, band.first + band.rows);
}

/// For functions that have no threads of their own, whose bands run on the harness's.
inline PeerBands opencv_bands(const Shape& image, const Context& context, int least_rows) {
  cv::setNumThreads(1);
  return {image, context, least_rows};
}

/// A kernel for a `filter(input, outputs)` that treats the edges of a band as those of the image.
/// The rows within `radius` of a seam between bands are therefore filtered again, from both sides.
template <class Filter>
Kernel in_isolated_bands(const Shapes& shapes, int radius, const Context& context, Filter filter) {
  using Mats = std::vector<cv::Mat>;
  const PeerBands bands = opencv_bands(shapes.inputs[0], context, 8 * radius + 1);
  const auto mats_of = [](Outputs outputs, const PeerBand& band) {
    Mats mats;
    for (const View& output : outputs) mats.push_back(as_mat(output, band));
    return mats;
  };
  // The first call allocates these, and later ones reuse them.
  std::vector<Mats> seams(context.threads(), Mats(shapes.outputs.size()));
  return [=](Inputs inputs, Outputs outputs, Context& on) mutable {
    bands.each(on, [&](const PeerBand& band, int /*thread*/) {
      Mats mats = mats_of(outputs, band);
      filter(as_mat(inputs[0], band), mats);
    });
    if (bands.most_rows() == inputs[0].height || radius == 0) return;
    bands.each(on, [&](const PeerBand& band, int thread) {
      if (band.first == 0) return;
      filter(as_mat(inputs[0], {band.first - 2 * radius, 4 * radius, band.plane}), seams[thread]);
      const Mats mats = mats_of(outputs, {band.first - radius, 2 * radius, band.plane});
      for (std::size_t i = 0; i < mats.size(); ++i)
        seams[thread][i].rowRange(radius, 3 * radius).copyTo(mats[i]);
    });
  };
}

}  // namespace pixbench
