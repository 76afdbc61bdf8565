// Says which of one case's results are faster than others, as far as their samples can show.

#pragma once

#include <optional>
#include <vector>

#include "harness/model/result.h"

namespace pixbench {

/// Returns true if the samples of two ok results from one run show that the first is faster.
bool is_clearly_faster(const Result& first, const Result& second);

struct PeerComparison {
  const Result* tuned = nullptr;
  const Result* peer = nullptr;
  /// The peer's best time over the tuned variant's. Under 1, the peer is faster.
  double speed_up = 1;
  bool is_tie = false;
};

struct Standing {
  /// The fastest result, and all that it is not clearly faster than. It is empty if none is ok.
  std::vector<const Result*> leaders;
  /// The fastest of the other ok results, or null.
  const Result* next = nullptr;
  /// The best tuned variant against the best peer: on the host, and on a device if both ran there.
  std::vector<PeerComparison> against_peers;
};

/// `results` are those of one case, in any order.
Standing standing_of(std::vector<const Result*> results);

}  // namespace pixbench
