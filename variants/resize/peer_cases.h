#pragma once

#include <optional>
#include <string>

#include <pixbench/variant.h>

#include "suites/resize.h"

namespace pixbench {

/// Libraries repeat the border where the suite normalises its weights. The two agree only for a
/// triangle that enlarges.
inline std::optional<Decline> why_a_library_differs(const std::string& library,
                                                    const Shapes& shapes,
                                                    const ResizeParams& params) {
  if (params.filter != "triangle" || params.scale < 1)
    return Decline{library +
                   " repeats the border instead of normalising its weights, which is the same only "
                   "for a triangle that enlarges"};
  if (std::max(shapes.inputs[0].width, shapes.inputs[0].height) > 8192)
    return Decline{library + " rounds its positions, which suffice only up to 8192 pixels"};
  return std::nullopt;
}

}  // namespace pixbench
