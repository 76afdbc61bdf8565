#include "harness/model/metrics.h"

#include <algorithm>
#include <map>
#include <set>

namespace pixbench {

Metrics metrics_of(const Result& result) {
  Metrics metrics{summarise(result.measured.samples_s)};
  const double best = metrics.times.best;
  metrics.megapixels_per_s = result.pixels() / best / 1e6;
  metrics.gigabytes_per_s = static_cast<double>(result.bytes) / best / 1e9;
  if (result.operations > 0) metrics.gigaflops = result.operations / best / 1e9;
  if (result.floor_s) metrics.floor_share = *result.floor_s / best;
  if (result.device)
    metrics.with_transfers_s = best + result.device_state.upload_s + result.device_state.download_s;
  return metrics;
}

}  // namespace pixbench
