// The harness's own messages between ranks. Each call is for all ranks together.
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
  /// Leaves the greatest of all ranks' values at each place.
  static void take_greatest(std::span<double> values);
  /// Rank 0's text. The others sleep while they wait, since another variant may be having its turn.
  static std::string broadcast(std::string text);
  /// On rank 0, every rank's text.
  [[nodiscard]] std::vector<std::string> gather(const std::string& text) const;
};

/// As `MPI_Waitall`, but it lets another rank have the core.
void await(std::span<MPI_Request> requests);

}  // namespace pixbench::mpi
