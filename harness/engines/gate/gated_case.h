#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <string>

#include "harness/engines/gate/matching.h"
#include "harness/engines/gate/rule_changes.h"

namespace pixbench {

/// Holds the buffers of one group of comparisons, and runs their pairs. Where the base sets the
/// rules, pairs run on the base's expected outputs and tolerance, and the candidate's own rules
/// check it as well if they differ.
class GatedCase {
 public:
  /// `first` is any comparison of the group, and must outlive this object.
  GatedCase(const WorkerComparison& first, std::uint64_t seed, bool strict);

  /// Adds to the comparison's rule changes and notices what the pair shows.
  PairResult run_pair(WorkerComparison& comparison, std::mt19937_64& random);

  /// Returns the buffers on which the pairs run.
  [[nodiscard]] CaseBuffers& buffers() { return buffers_; }

  /// Returns about how much memory it holds.
  [[nodiscard]] std::int64_t bytes() const;

 private:
  PairResult run_by_ruling_side(const WorkerComparison& comparison, std::mt19937_64& random);
  CaseBuffers& candidate_buffers();
  void compare_references(const WorkerComparison& comparison);
  void apply_both_rules(WorkerComparison& comparison, PairResult& pair);

  const WorkerComparison& first_;
  std::uint64_t seed_;
  bool strict_;
  /// These belong to the side that sets the rules.
  CaseBuffers buffers_;
  std::optional<UnseenInputs> unseen_;
  std::optional<CaseBuffers> candidate_buffers_;

  /// This is set once the two references have been compared.
  std::optional<Sentences> reference_changes_;
  Sentences reference_notices_;
};

}  // namespace pixbench
