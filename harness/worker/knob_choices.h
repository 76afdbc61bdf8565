#pragma once

#include <string>
#include <vector>

#include <pixbench/context.h>

namespace pixbench {

/// Decides the values of one variant's knobs while it is prepared, and remembers them.
class KnobChoices {
 public:
  KnobChoices() = default;

  /// `asked` overrides every default. `trial_choices` replaces only the outcome of a trial.
  KnobChoices(std::vector<Knob> declared, KnobValues asked, KnobValues trial_choices);

  /// Throws `std::invalid_argument` if the variant does not declare the knob or the usual value.
  std::string choose(const std::string& name, const std::string& usual,
                     const Context::Trial& trial);

  /// Returns the value of every knob that the variant has read.
  [[nodiscard]] const KnobValues& used() const { return used_; }
  [[nodiscard]] const KnobValues& trial_choices() const { return trial_choices_; }

 private:
  std::vector<Knob> declared_;
  KnobValues asked_;
  KnobValues trial_choices_;
  KnobValues used_;
};

/// Returns the value that a trial chooses. `seconds` holds each value's times, one for each round.
std::size_t trial_winner(const std::vector<std::vector<double>>& seconds, std::size_t usual);

}  // namespace pixbench
