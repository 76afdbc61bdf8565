#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "harness/cases/case.h"
#include "harness/check/compare.h"
#include "harness/check/guarded_image.h"
#include "reports/results.h"

namespace pixbench {

/// The buffers of one case. Every variant runs on the same pages.
class Workload {
 public:
  /// Makes the inputs. Throws `std::system_error` if there is no room.
  Workload(const Case& the_case, std::uint64_t seed);

  /// A skip, with both figures, if the case's buffers would not fit in memory.
  static Outcome fits_in_memory(const Case& the_case);

  [[nodiscard]] const std::vector<GuardedImage>& inputs() const { return inputs_; }
  [[nodiscard]] const std::vector<GuardedImage>& outputs() const { return outputs_; }
  /// For the reference to fill, before the first `poison`.
  [[nodiscard]] const std::vector<GuardedImage>& expected() const { return expected_; }
  [[nodiscard]] std::string input_hash() const;

  [[nodiscard]] std::int64_t bytes() const { return plan_.bytes(); }

  /// Changes to buffers with their guard page at that end. At first it is at the start.
  void anchor_at(Anchor anchor);

  /// Changes to new files with the same inputs, so that the physical pages are others.
  void move_to_fresh_pages();

  void poison() const;

  struct Verdict {
    Outcome outcome;
    double max_error = 0;
  };
  /// Compares every output pixel and marker.
  [[nodiscard]] Verdict verify() const;

  /// Writes the inputs and, for each output, the expected, actual and difference images.
  void dump(const std::filesystem::path& folder) const;

 private:
  [[nodiscard]] std::vector<GuardedImage> copy_inputs() const;
  [[nodiscard]] std::vector<GuardedImage> make_outputs() const;

  Plan plan_;
  Layout layout_;
  Bound bound_;
  std::vector<GuardedImage> inputs_;
  std::vector<GuardedImage> outputs_;
  std::vector<GuardedImage> expected_;
  Anchor anchor_ = Anchor::start;
  /// Those with the other anchor, once they have been asked for.
  std::vector<GuardedImage> other_inputs_;
  std::vector<GuardedImage> other_outputs_;
};

}  // namespace pixbench
