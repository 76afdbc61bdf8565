#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "harness/check/input_switch.h"
#include "harness/protocol/messages.h"
#include "harness/worker/device.h"

namespace pixbench {

/// The host's side of the buffers that a kernel was given, in either arrangement.
struct HostViews {
  /// These are writable, unlike the kernel's.
  std::vector<View> inputs;
  std::vector<View> outputs;
  /// The row of the whole image at which the views begin.
  std::int64_t first_row = 0;
};

/// Does the work between timed calls that makes each of them do its whole job. The steps for each
/// call are `spoil_outputs`, `switch_input`, the call itself, and `check`. They leave no trace of
/// how thoroughly that one call will be checked.
class CallChecker {
 public:
  CallChecker(KnownInputs known, const Plan& plan, HostViews views, Device& device);

  void begin_block(const Switching& switching);

  /// Picks the next input, which is never the last one, and poisons output pixels.
  void spoil_outputs();
  void switch_input();

  /// Returns what is wrong with the output of call number `call`, if anything is.
  std::optional<std::string> check(std::int64_t call, bool in_full);

  /// Notes the time of the last call, in case it was the first on its input.
  void note_time(double seconds);
  [[nodiscard]] std::optional<double> quickest_new_input_s() const { return new_input_s_; }

  /// These two go round a call whose input only the driver knows. The second says so if the output
  /// still changes after call number `call` has returned.
  void watch_outputs();
  std::optional<std::string> check_outputs_rest(std::int64_t call);

  /// Puts the case's own input back, and returns the number of the last call's input.
  int end_block();

 private:
  /// This has room for a pixel of any type.
  struct PixelBytes {
    alignas(double) std::array<std::byte, sizeof(Complex64)> bytes;
  };

  using Comparisons = std::vector<PixelComparison>;

  std::int64_t random_below(std::int64_t end);
  void add_random_places(int count);
  void add_differences();
  void add_place(const OutputPixel& pixel, int input);
  void clear_places();
  /// Returns views of one pixel.
  [[nodiscard]] View actual_at(std::size_t place) const;
  [[nodiscard]] ConstView expected_at(std::size_t place) const;

  void poison_all();
  [[nodiscard]] Bound bound_at(std::size_t place) const;
  PixelComparison compare_places();
  [[nodiscard]] bool are_few_enough(const PixelComparison& at_places) const;
  /// Returns another input whose output the buffers hold, as far as the pixels that differ show.
  std::optional<int> other_input_in_output();
  /// Compares the host's outputs with those expected for this input.
  Comparisons compare_all(int input);
  [[nodiscard]] std::string belongs_to(int other, std::int64_t call) const;
  std::string explain(std::int64_t call, const Comparisons& at_once);

  KnownInputs known_;
  std::vector<Port> ports_;
  HostViews views_;
  Device& device_;
  InputSwitch input_switch_;
  /// An interleaved output is copied to its entry here to be compared. The others are empty.
  std::vector<Image> planar_copies_;

  Switching switching_;
  /// Ranks draw different numbers of places, but must agree on the inputs.
  std::minstd_rand input_random_;
  std::mt19937_64 place_random_;
  int input_ = 0;
  int previous_input_ = 0;
  std::array<bool, known_input_count> was_seen_{true};
  std::optional<double> new_input_s_;
  /// These are the output pixels to check, and their expected values.
  std::vector<Piece> places_;
  std::vector<PixelBytes> expected_values_;
};

}  // namespace pixbench
