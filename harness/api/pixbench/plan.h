#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <pixbench/view.h>

namespace pixbench {

/// How much an output pixel may differ from the reference implementation's.
struct Tolerance {
  double absolute = 0;
  /// A further allowance, as a fraction of the largest finite input magnitude. It is added to
  /// `absolute`.
  double input_share = 0;
  /// Compares bits instead of values, so -0 differs from 0 and a NaN must keep its payload.
  bool bitwise = false;
  /// A further allowance, as a fraction of the expected pixel's magnitude plus the 99th percentile
  /// of its output's. If it is not 0, an f16 output may be one step off, and so may an integer
  /// output whose values reach 16.
  double relative = 0;
  /// The share of an output's pixels that may be beyond the allowance, as they are when rounding
  /// moves a value across a threshold. They must be written, finite and scattered.
  double outliers = 0;
};

struct Port {
  std::string name;
  Shape shape;
};

struct Origin {
  std::int64_t x = 0;
  std::int64_t y = 0;
  std::int64_t plane = 0;

  friend bool operator==(const Origin&, const Origin&) = default;
};

/// What a suite may say about one input or output, beyond its shape.
struct PortOptions {
  /// The coordinates that a Halide pipeline sees for the first pixel. Views always start at 0.
  Origin origin{};
  /// Keeps the port planar for an `interleaved` variant too.
  bool planar = false;
  /// An input's values in every case, row by row and plane by plane, such as a colour matrix.
  std::vector<double> values{};
  /// The least and the greatest value, to which an input's dataset is scaled.
  std::optional<std::array<double, 2>> range{};
  /// The image file that fills an input when the dataset is `files`.
  std::string file{};
};

/// Declares that a band of output rows can be computed from a band of input rows. All inputs and
/// outputs must have the same height. MPI variants need this, so that each rank's band can be
/// checked on its own.
struct RowReach {
  /// The number of input rows above and below that an output row depends on.
  std::int64_t rows = 0;
  /// Splitting the image at a multiple of this many rows does not change the result.
  std::int64_t period = 1;
};

/// A suite's description of one case, that is, of one image shape with one set of parameters.
struct Plan {
  std::vector<Port> inputs{};
  std::vector<Port> outputs{};
  Tolerance tolerance{};
  /// The number of floating-point operations in the straightforward algorithm, or 0 if not counted.
  double operations = 0;
  /// An estimate of the naive reference's work, in steps of a few nanoseconds. 0 means one step per
  /// pixel.
  double reference_steps = 0;
  std::optional<RowReach> reach{};
  /// True if the planes are a third spatial axis instead of colour channels. Pixel rates then count
  /// the pixels of every plane.
  bool volume = false;
  /// The largest input magnitude that cannot overflow f32. An image with larger values is rejected.
  std::optional<double> largest_input{};
  /// The key is a port's name.
  std::map<std::string, PortOptions> options{};

  [[nodiscard]] const PortOptions& options_of(const Port& port) const {
    static const PortOptions usual;
    const auto found = options.find(port.name);
    return found == options.end() ? usual : found->second;
  }

  /// The minimum memory traffic in bytes: each input read once, and each output written once.
  [[nodiscard]] std::int64_t bytes() const {
    std::int64_t sum = 0;
    for (const Port& port : inputs) sum += port.shape.bytes();
    for (const Port& port : outputs) sum += port.shape.bytes();
    return sum;
  }
};

}  // namespace pixbench
