#pragma once

// Converts between the harness's values and a compiled pipeline's arguments.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <HalideRuntime.h>

#include <pixbench/parameter.h>

#include "harness/api/buffer_axes.h"

namespace pixbench {

/// The coordinates of a buffer in one dimension.
struct Interval {
  std::int64_t min = 0;
  std::int64_t extent = 1;

  [[nodiscard]] std::int64_t end() const { return min + extent; }
  friend bool operator==(const Interval&, const Interval&) = default;
};

/// Says how a pipeline indexes a port.
struct BufferIndexing {
  BufferAxes axes;
  /// The dimensions after the third. They share the planes with the one that is neither x nor y.
  std::vector<Interval> higher;

  [[nodiscard]] int plane_axis() const { return 3 - axes.x - axes.y; }
};

std::span<const halide_filter_argument_t> arguments_of(const halide_filter_metadata_t& metadata);

halide_type_t halide_type_for(PixelType type);
std::optional<PixelType> pixel_type_for(halide_type_t type);

/// Throws `InputError` if the value is a string or a list.
double number_in(const ParamValue& value);
double number_in(const halide_scalar_value_t& scalar, halide_type_t type);

/// Returns the parameter of the argument's name, or else its default. Throws `InputError` if there
/// is neither.
halide_scalar_value_t scalar_for(const halide_filter_argument_t& argument,
                                 const ParamValues& params);

}  // namespace pixbench
