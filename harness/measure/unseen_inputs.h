#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "harness/measure/case_buffers.h"

namespace pixbench {

/// A pool of inputs for one case, which share no tile with each other or with the case's own. Each
/// is the case's own input rolled round by a random distance, with one pixel changed in every 8x8
/// tile. Only the driver has them and their outputs, so one pool serves every fresh process.
class UnseenInputs {
 public:
  /// Runs the reference on each input. `buffers` must have their expected outputs.
  explicit UnseenInputs(DriverBuffers& buffers);

  /// If this is not ok, the pool is unusable.
  [[nodiscard]] const Outcome& outcome() const { return outcome_; }

  /// The number is even, so that each of two variants can go first on half of the inputs.
  [[nodiscard]] std::size_t size() const { return pool_.size(); }
  [[nodiscard]] std::int64_t bytes() const;

  /// Writes an input into the buffers, whose checks then expect its outputs.
  void load(std::size_t index) const;
  /// Puts the case's own input back.
  void unload() const;

 private:
  struct Entry {
    std::uint64_t seed;
    Expectation expectation;
  };

  Outcome add_entry();
  /// Returns the bound that holds for the new input.
  Bound write_input(std::uint64_t seed) const;

  DriverBuffers& buffers_;
  std::vector<Image> own_inputs_;
  std::vector<Entry> pool_;
  Outcome outcome_;
};

}  // namespace pixbench
