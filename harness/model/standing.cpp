#include "harness/model/standing.h"

#include <algorithm>

#include "harness/model/metrics.h"

namespace pixbench {
namespace {

// A run takes its samples in this many blocks, which alternate between the variants.
constexpr std::size_t compared_blocks = 4;
// Each variant has one process in a run, and the placement of its memory can move a time this much.
constexpr double least_gain = 1.03;
// One or two samples show nothing of the noise, so only a large difference counts.
constexpr double least_gain_of_few_samples = 1.5;

}  // namespace

bool is_clearly_faster(const Result& first, const Result& second) {
  const std::vector<double>& samples = first.measured.samples_s;
  if (std::min(samples.size(), second.measured.samples_s.size()) < 3)
    return best_s(first) * least_gain_of_few_samples < best_s(second);

  const std::size_t blocks = std::min(compared_blocks, samples.size());
  const auto start_of = [&](std::size_t block) {
    return samples.begin() + static_cast<std::ptrdiff_t>(samples.size() * block / blocks);
  };
  std::size_t ahead = 0;
  for (std::size_t block = 0; block < blocks; ++block)
    ahead += *std::min_element(start_of(block), start_of(block + 1)) * least_gain < best_s(second);
  // One block may have been disturbed.
  return ahead + 1 >= blocks;
}

Standing standing_of(std::vector<const Result*> results) {
  std::erase_if(results, [](const Result* result) { return !result->outcome.ok(); });
  std::stable_sort(results.begin(), results.end(),
                   [](const Result* a, const Result* b) { return best_s(*a) < best_s(*b); });
  Standing standing;
  for (const Result* result : results) {
    if (result == results.front() || !is_clearly_faster(*results.front(), *result)) {
      standing.leaders.push_back(result);
    } else if (standing.next == nullptr) {
      standing.next = result;
    }
  }
  for (const bool on_device : {false, true}) {
    const auto fastest = [&](const char* role) {
      const auto found = std::find_if(results.begin(), results.end(), [&](const Result* result) {
        return result->role == role && result->device.has_value() == on_device;
      });
      return found == results.end() ? nullptr : *found;
    };
    const Result* tuned = fastest("tuned");
    const Result* peer = fastest("peer");
    if (tuned == nullptr || peer == nullptr) continue;
    standing.against_peers.push_back(
        {tuned, peer, best_s(*peer) / best_s(*tuned),
         !is_clearly_faster(*tuned, *peer) && !is_clearly_faster(*peer, *tuned)});
  }
  return standing;
}

}  // namespace pixbench
