// The harness's own communication between ranks. Every call is collective.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <mpi.h>

namespace pixbench::mpi {

class World {
 public:
  World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  int rank = 0;
  int ranks = 1;
  int machines = 1;
  /// These two count this rank too.
  int ranks_on_this_machine = 1;
  int ranks_on_these_cpus = 1;

  static void barrier();
  /// Replaces each value with its maximum over all ranks.
  static void take_greatest(std::span<double> values);
  static bool is_true_anywhere(bool here);
  /// Returns rank 0's text. The other ranks sleep while they wait, because another variant may be
  /// running a sample block.
  static std::string broadcast(std::string text);
  /// Returns every rank's text on rank 0, and nothing on the others.
  [[nodiscard]] std::vector<std::string> gather(const std::string& text) const;
};

/// Works like `MPI_Waitall`, but yields the core so that another rank can run.
void await(std::span<MPI_Request> requests);

}  // namespace pixbench::mpi
