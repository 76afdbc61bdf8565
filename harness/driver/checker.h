#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/driver/arena.h"
#include "harness/driver/fleet.h"

namespace pixbench {

struct CheckFailure {
  Case the_case;
  Entry entry;
  Outcome outcome;
};

/// How one variant has done so far.
struct CheckRecord {
  const VariantInfo* variant = nullptr;
  int passed = 0;
  int declined = 0;
  int skipped = 0;
  std::string decline_reason;
  std::string skip_reason;
  std::vector<std::string> isas;
  double max_error = 0;
  /// The first. The variant then meets no further case.
  std::optional<CheckFailure> failure;
};

/// Checks the variants of one algorithm, each in a process that lives from case to case.
class Checker {
 public:
  Checker(const Fleet& fleet, const std::string& algorithm, std::uint64_t seed);

  /// On each instruction set, unless the case names one.
  void check(const Case& the_case);

  /// Looks for a smaller shape on which the variant fails in the same way.
  void shrink(CheckRecord& record);

  /// Runs the failure again, and writes its images.
  void dump(const CheckRecord& record, const std::string& folder);

  [[nodiscard]] std::vector<CheckRecord>& records() { return records_; }

 private:
  /// With a guard page before the first pixel, and then with one after the last.
  Checked attempt(Arena& arena, const VariantInfo& variant, const Entry& entry);

  const Fleet& fleet_;
  std::uint64_t seed_;
  std::unique_ptr<WorkerProcess> reference_;
  std::map<std::string, std::unique_ptr<WorkerProcess>> processes_;
  std::vector<CheckRecord> records_;
};

}  // namespace pixbench
