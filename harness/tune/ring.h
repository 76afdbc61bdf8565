#pragma once

#include <filesystem>
#include <list>
#include <memory>

#include "harness/driver/arena.h"
#include "harness/tune/subject.h"
#include "reports/tune/search.h"

namespace pixbench::tune {

/// The best so far failed when it ran again. The ring is then empty.
struct BestFailed {
  Outcome outcome;
};

/// Checks each candidate, and times it in turns with the best so far. Only their ratio counts,
/// since a machine's speed drifts by more than most candidates differ.
class Ring {
 public:
  explicit Ring(const Subject& subject);

  /// Sets the candidate's fate and estimate. The first that is right becomes the best.
  /// Throws `BestFailed`.
  void judge(const std::filesystem::path& module, Candidate& candidate);
  /// For a search that goes on, whose estimates must keep their scale.
  void set_best_estimate(double seconds) { best_estimate_s_ = seconds; }

 private:
  /// The best of a few runs, or nothing after a failure, which is then in `outcome`.
  std::optional<double> take_turn(WorkerProcess& process, Outcome& outcome) const;

  /// A schedule that is right only on large images must not father the rest.
  Outcome check_small_shapes(const VariantInfo& variant);

  const Subject& subject_;
  std::unique_ptr<WorkerProcess> reference_;
  Arena arena_;
  std::list<Arena> small_arenas_;
  std::unique_ptr<WorkerProcess> best_;
  double best_estimate_s_ = 0;
  /// As last measured.
  double best_run_s_ = 0;
};

}  // namespace pixbench::tune
