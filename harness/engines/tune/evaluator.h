#pragma once

#include <filesystem>
#include <functional>
#include <list>
#include <optional>
#include <string>

#include "harness/engines/tune/compiler.h"
#include "harness/engines/tune/subject.h"
#include "harness/measure/variant_runner.h"
#include "harness/model/search.h"

namespace pixbench::tune {

/// Checks each candidate, times it in rounds with the best so far, and checks both again. Only
/// their ratio counts, since a machine's speed drifts by more than most candidates differ.
class Evaluator {
 public:
  /// Compiles the search's candidate of that index again. A search of knobs needs none.
  using Recompile = std::function<Compiled(std::size_t)>;

  Evaluator(const Subject& subject, Search& search, Recompile recompile = nullptr);

  /// Sets the fate and the estimate of a candidate that is not yet in the search. The first correct
  /// one becomes the best. If the best fails, the next best replaces it. Throws `InputError` if the
  /// start fails in that way.
  void evaluate(Candidate& candidate, const std::filesystem::path& module = {});

  /// Starts the search's best candidate again, as a resumed search must.
  void reload_the_best();

  /// Returns the knob values that the best candidate used.
  [[nodiscard]] const KnobValues& knobs_of_the_best() const { return best_.value().knobs(); }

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
  Outcome check_small_shapes(const std::string& variant, const RunConfig& config);
  /// Returns the outcome of the best so far. If that failed, the candidate has not been judged.
  Outcome compare_with_best(Candidate& candidate, const std::filesystem::path& module);
  void drop_the_best(const std::string& reason, bool was_wrong);

  const Subject& subject_;
  Search& search_;
  Recompile recompile_;
  CaseBuffers buffers_;
  std::list<SmallCase> small_cases_;
  std::optional<VariantRunner> best_;
  double best_estimate_s_ = 0;
  /// The best candidate's time as last measured.
  double best_call_s_ = 0;
  std::size_t rounds_taken_ = 0;
};

}  // namespace pixbench::tune
