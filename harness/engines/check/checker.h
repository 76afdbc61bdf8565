#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/measure/resolved_selection.h"
#include "harness/measure/variant_runner.h"
#include "harness/model/check_report.h"

namespace pixbench {

/// Checks the variants of one algorithm, each in a process that lives from case to case.
class Checker {
 public:
  Checker(const ResolvedSelection& selected, const std::string& algorithm, Progress& progress);

  /// Checks on each instruction set and with each value of each knob, unless the case names one.
  void check(const Case& the_case);

  /// Shrinks each failure, writes its images if there is a folder, and returns all the findings.
  std::vector<VariantCheck> finish(const std::optional<std::string>& dump_folder);

 private:
  struct Failure {
    Case the_case;
    RunConfig config;
    Outcome outcome;
  };

  struct CheckedVariant {
    const VariantInfo* info;
    std::shared_ptr<WorkerProcess> process;
    Reference reference;
    VariantCheck findings;
    std::optional<Failure> failure;
    /// The number of the next combination of all knobs to be checked.
    std::size_t next_combination = 0;
  };

  [[nodiscard]] CaseBuffers buffers_for(const CheckedVariant& variant, const Case& the_case) const;
  void check_one(CheckedVariant& variant, const Case& the_case, CaseBuffers& buffers,
                 KnobValues& trial_choices);
  static VariantRunner attempt(const CheckedVariant& variant, const Case& the_case,
                               const RunConfig& config, CaseBuffers& buffers);
  /// Looks for a smaller shape on which the variant fails in the same way.
  void shrink(CheckedVariant& variant);
  /// Runs the failure again, and writes its images.
  void dump(const CheckedVariant& variant, const std::string& folder);

  const ResolvedSelection& selected_;
  Progress& progress_;
  std::vector<CheckedVariant> variants_;
};

}  // namespace pixbench
