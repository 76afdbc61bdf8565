#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/base/outcome.h"
#include "harness/model/build.h"
#include "harness/model/deviation.h"

namespace pixbench {

struct CheckFailure {
  Outcome outcome;
  std::string case_label;
  std::string size;
  /// True if the check was free to look for the smallest failing size, and false if the user fixed
  /// the size.
  bool is_smallest = false;
  /// The command that shows the failure again.
  std::string replay;
  /// The folder that holds the failure's images, or empty.
  std::string images;
};

/// How one variant did on all the cases of a check.
struct VariantCheck {
  std::string variant;
  int passed = 0;
  int declined = 0;
  int skipped = 0;
  /// The reasons are those of the first decline and the first skip.
  std::string decline_reason;
  std::string skip_reason;
  /// The instruction sets on which it passed.
  std::vector<std::string> isas;
  Deviation deviation;
  /// True if the algorithm has no reference, so that the variant was compared only with itself.
  bool unchecked = false;
  /// True if it was skipped although `--require` names it.
  bool breaks_requirement = false;
  /// The first failure, after which the variant gets no further case.
  std::optional<CheckFailure> failure;
};

struct CheckReport {
  std::vector<VariantCheck> variants;
  /// The parts that could not be checked because they are not built.
  LeftOut left_out;
  /// Each sentence says what limits the check of one algorithm.
  std::vector<std::string> notices;

  [[nodiscard]] int checks_passed() const {
    int count = 0;
    for (const VariantCheck& each : variants) count += each.unchecked ? 0 : each.passed;
    return count;
  }

  [[nodiscard]] int variants_failed() const {
    int count = 0;
    for (const VariantCheck& each : variants) count += each.failure || each.breaks_requirement;
    return count;
  }
};

}  // namespace pixbench
