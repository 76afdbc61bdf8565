#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/backends/mpi/band.h"
#include "harness/backends/mpi/rank_device.h"
#include "harness/worker/call_checker.h"

namespace pixbench::mpi {

/// One rank's part in answering requests. Every rank gets every request.
class RankSession {
 public:
  explicit RankSession(const World& world) : world_(world) {}

  /// Throws only if the other ranks would wait forever, so the caller must then end the job.
  Reply ask(const Request& request);

 private:
  Outcome prepare(const PrepareRequest& request);
  void bind(const BindRequest& request);
  void fill(const FillRequest& request);
  void take_alternates(const AlternatesRequest& request);
  Reply run(const RunRequest& request);
  Reply sample(const SampleRequest& request);

  void bind_views(HostViews views);
  void anchor_band_at(Anchor anchor);
  /// It is collective, because the tolerance depends on the whole image.
  Expectation own_expectation();
  std::optional<double> measure_floor(CacheState cache);
  /// Calls `time_kernel`, and adds this rank's report. With `check`, it also checks the band.
  Reply with_report(bool check, bool times_each_call, const std::function<Reply()>& time_kernel);
  void verify_band(const Expectation& own, Reply& reply);

  const World& world_;
  Case case_;
  std::uint64_t seed_ = 1;
  Rows rows_;
  std::unique_ptr<RankDevice> device_;
  Kernel kernel_;
  /// After `bind`, these are the driver's buffers.
  std::vector<GuardedImage> shared_;
  /// After `fill`, this holds the rank's own rows, unless it has none.
  std::unique_ptr<Workload> band_;
  HostViews views_;
  KnownInputs known_;
  std::optional<CallChecker> checker_;
  /// The hash of the latest checked output for the case's own input.
  std::string output_hash_;
};

/// Makes the job's reply from the replies of all its ranks.
Reply merge(const std::vector<Reply>& replies);

}  // namespace pixbench::mpi
