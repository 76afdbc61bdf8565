#pragma once

#include <vector>

#include "harness/worker/device.h"

namespace pixbench::python {

/// Has Python make NumPy arrays of the images' own memory, for the calls that follow.
void bind_arrays(const Plan& plan, bool interleaved, Images inputs, Images outputs);

/// The arrays that a function returned in place of filling the outputs. To the sampling loop they
/// are a device's memory: it poisons and reads them between calls, off the clock.
class ReturnedArrays {
 public:
  ReturnedArrays() = default;
  explicit ReturnedArrays(std::vector<View> outputs) : outputs_(std::move(outputs)) {}

  /// Finds what the last call returned. If that is not the outputs, this says why.
  std::optional<std::string> collect();
  /// Lets Python free the arrays.
  void release();

  void read_all() const;
  void write_all() const;
  void read(Pieces pieces) const;
  void write(Pieces pieces) const;

 private:
  struct Array {
    View view;
    bool is_writable = false;
  };

  [[nodiscard]] std::byte* in_output(const Piece& piece) const;
  [[nodiscard]] std::byte* in_array(const Piece& piece) const;

  std::vector<View> outputs_;
  std::vector<Array> arrays_;
};

}  // namespace pixbench::python
