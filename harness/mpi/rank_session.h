#pragma once

#include "harness/mpi/band.h"
#include "harness/mpi/world.h"
#include "harness/protocol/messages.h"

namespace pixbench::mpi {

class RankDevice;

/// One rank's part in answering requests. Every rank gets every request.
class RankSession {
 public:
  explicit RankSession(const World& world);
  ~RankSession();

  /// It throws only where the other ranks would wait for ever, so the job must then end.
  Reply ask(const Request& request);

 private:
  Outcome prepare(const Request& request);
  void bind(const Request& request);
  void fill(const Request& request);
  void anchor_band_at(Anchor anchor);
  Reply sample(const Request& request);
  double measure_floor(CacheState cache);

  const World& world_;
  Case case_;
  Rows rows_;
  std::unique_ptr<RankDevice> device_;
  Kernel kernel_;
  /// After `bind`, the driver's.
  std::vector<GuardedImage> shared_;
  /// After `fill`, unless this rank has no rows.
  std::unique_ptr<Workload> band_;
};

/// The job's reply, from those of all its ranks.
Reply merge(const std::vector<Reply>& replies);

}  // namespace pixbench::mpi
