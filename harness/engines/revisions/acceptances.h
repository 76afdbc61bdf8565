#pragma once

#include <string>
#include <vector>

#include "harness/measure/repository.h"

namespace pixbench {

/// A `Perf-Accept: FILTER REASON` trailer of a commit message.
struct Acceptance {
  std::string commit;
  std::string filter;
  std::string reason;
};

struct Acceptances {
  std::vector<Acceptance> valid;
  /// These say what a shallow clone left in doubt, and what to do about it.
  std::vector<std::string> warnings;
};

/// Returns the trailers of the commits that HEAD has and `base` lacks. One that a shallow clone
/// cannot show to be unmerged is not valid.
Acceptances read_acceptances(const Repository& repository, const std::string& base);

}  // namespace pixbench
