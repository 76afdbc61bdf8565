#include "harness/model/search.h"

#include <algorithm>
#include <utility>

namespace pixbench {

std::vector<std::size_t> ranking(const Search& search) {
  std::vector<std::size_t> ranked;
  std::size_t best = 0;
  for (std::size_t index = 0; index < search.candidates.size(); ++index) {
    if (!search.candidates[index].estimate_s) continue;
    ranked.push_back(index);
    if (search.candidates[index].fate == Fate::best) best = index;
  }
  // The best comes first even if another estimate is a little lower, since that candidate has not
  // been shown to be faster.
  std::stable_sort(ranked.begin(), ranked.end(), [&](std::size_t a, std::size_t b) {
    return std::pair(a != best, *search.candidates[a].estimate_s) <
           std::pair(b != best, *search.candidates[b].estimate_s);
  });
  return ranked;
}

}  // namespace pixbench
