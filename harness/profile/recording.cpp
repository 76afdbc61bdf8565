#include "harness/profile/recording.h"

#include <algorithm>
#include <utility>

namespace pixbench {

void thin_samples(Recording& recording, std::int64_t period_ns) {
  std::map<int, std::int64_t> gathered_ns;
  std::deque<RawSample> kept;
  for (RawSample& sample : recording.samples) {
    std::int64_t& weight_ns = gathered_ns[sample.thread] += sample.weight_ns;
    if (weight_ns + sample.weight_ns / 2 < period_ns) continue;
    sample.weight_ns = std::exchange(weight_ns, 0);
    kept.push_back(std::move(sample));
  }
  recording.lost =
      recording.lost * std::ssize(kept) / std::max<std::int64_t>(std::ssize(recording.samples), 1);
  recording.samples = std::move(kept);
  recording.period_ns = period_ns;
}

}  // namespace pixbench
