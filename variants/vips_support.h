#pragma once

#include <algorithm>
#include <optional>

#include <vips/vips8>

#include "variants/peer_support.h"

namespace pixbench {

inline const Registration vips_registered_version = register_library("libvips", VIPS_VERSION);

/// One plane of a dense view, without a copy.
inline vips::VImage as_vips(const ConstView& view, std::int64_t plane) {
  VipsBandFormat format = VIPS_FORMAT_FLOAT;
  if (view.type == PixelType::u8) format = VIPS_FORMAT_UCHAR;
  if (view.type == PixelType::u16) format = VIPS_FORMAT_USHORT;
  if (view.type == PixelType::s16) format = VIPS_FORMAT_SHORT;
  if (view.type == PixelType::c64) format = VIPS_FORMAT_COMPLEX;
  return vips::VImage::new_from_memory(const_cast<std::byte*>(view.raw_row(0, plane)),
                                       view.height * view.row_bytes(), static_cast<int>(view.width),
                                       static_cast<int>(view.height), 1, format);
}

/// A kernel that writes `pipeline(input, port)` straight into each plane of each output, on as many
/// of libvips' threads as the case has.
template <class Pipeline>
Kernel through_vips(const Context& context, const Pipeline& pipeline) {
  if (VIPS_INIT("pixbench") != 0) throw Unavailable(vips_error_buffer());
  // With its cache of operations, libvips could return an earlier call's result.
  vips_cache_set_max(0);
  vips_concurrency_set(context.threads());
  return [pipeline](Inputs inputs, Outputs outputs, Context&) {
    for (std::int64_t plane = 0; plane < inputs[0].planes; ++plane) {
      for (std::size_t port = 0; port < outputs.size(); ++port)
        pipeline(as_vips(inputs[0], plane), port).write(as_vips(outputs[port], plane));
    }
  };
}

template <class Params>
std::optional<Decline> screen_for_vips(Inputs inputs, Outputs outputs, const Params& params) {
  const auto is_dense = [](const ConstView& view) { return view.row_stride == view.width; };
  if (!is_dense(inputs[0]) || !std::all_of(outputs.begin(), outputs.end(), is_dense))
    return Decline{"an image in libvips has no gaps between its rows"};
  return screen_offsets(inputs, outputs, params);
}

}  // namespace pixbench
