#pragma once

#include <optional>

#include "harness/model/run.h"
#include "harness/stats/summary.h"

namespace pixbench {

/// The metrics derived from the samples of an ok result. Rates are based on the best time.
struct Metrics {
  Summary times;
  double megapixels_per_s = 0;
  double gigabytes_per_s = 0;
  std::optional<double> gigaflops;
  std::optional<double> floor_share;
  /// On a device, this is the best time plus the upload and the download.
  std::optional<double> with_transfers_s;
};

/// These fields are written for other programs, and computed again when a file is read.
void visit_metric_fields(const Metrics& metrics, auto&& visit) {
  constexpr const char* positive = R"({"exclusiveMinimum": 0})";
  const auto ok = only(When::ok, visit);
  ok(required({"best_s", "s", "The shortest sample.", positive}), metrics.times.best);
  ok(required({"median_s", "s", "The median sample.", positive}), metrics.times.median);
  ok({"spread", "", "The interquartile range divided by the median."}, metrics.times.spread());
  ok({"megapixels_per_s", "MP/s", "The pixels divided by the best time."},
     metrics.megapixels_per_s);
  ok({"gigabytes_per_s", "GB/s", "`bytes` divided by the best time."}, metrics.gigabytes_per_s);
  ok({"gigaflops", "GFLOP/s", "`operations` divided by the best time."}, metrics.gigaflops);
  ok({"floor_share", "", "The floor divided by the best time. At 1, memory is the limit."},
     metrics.floor_share);
  only(When::ok_on_ranks, visit)({"gigapixels_per_s", "GP/s", "The pixel rate of the whole job."},
                                 metrics.megapixels_per_s / 1e3);
}

Metrics metrics_of(const Result& result);

/// Returns the best time of an ok result. Unlike `metrics_of`, it sorts nothing.
inline double best_s(const Result& result) { return result.measured.best_s(); }

}  // namespace pixbench
