#pragma once

#include <filesystem>
#include <list>
#include <optional>
#include <string>

#include "harness/engines/tune/subject.h"
#include "harness/measure/variant_runner.h"
#include "harness/model/search.h"

namespace pixbench::tune {

/// The best candidate so far failed when it ran again. The evaluator then has no best.
struct BestFailed {
  Outcome outcome;
};

/// Checks each candidate, times it in rounds with the best so far, and checks both again. Only
/// their ratio counts, since a machine's speed drifts by more than most candidates differ.
class Evaluator {
 public:
  explicit Evaluator(const Subject& subject);

  /// Sets the candidate's fate and estimate. The first correct candidate becomes the best.
  /// Throws `BestFailed`.
  void evaluate(const std::filesystem::path& module, Candidate& candidate);

  /// A resumed search calls this, so that its new estimates have the scale of its old ones.
  void set_best_estimate(double seconds) { best_estimate_s_ = seconds; }

 private:
  struct Timing {
    Fate fate = Fate::best;
    /// The candidate's time in its last block.
    double last_s = 0;
    double estimate_s = 0;
  };

  struct SmallCase {
    Case the_case;
    CaseBuffers buffers;
  };

  [[nodiscard]] SampleBlock sample_block() const;
  Timing time_alone(VariantRunner& runner);
  Timing time_against_best(VariantRunner& runner);
  /// Catches a schedule that is correct only on large images, before it can become a parent.
  Outcome check_small_shapes(const std::string& variant);

  const Subject& subject_;
  CaseBuffers buffers_;
  std::list<SmallCase> small_cases_;
  std::optional<VariantRunner> best_;
  double best_estimate_s_ = 0;
  /// The best candidate's time as last measured.
  double best_call_s_ = 0;
  std::size_t rounds_taken_ = 0;
};

}  // namespace pixbench::tune
