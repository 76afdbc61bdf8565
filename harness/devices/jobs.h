// How a worker learns that it can run jobs of ranks, without linking MPI unless it can.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>

namespace pixbench {

class Endpoint;

struct JobSupport {
  /// The names of the variants that run as jobs.
  std::set<std::string> variants;
  /// Launches jobs, and passes requests on to them.
  std::function<std::unique_ptr<Endpoint>()> make_relay;
  /// The `main` of a rank.
  std::function<int()> serve_as_rank;
};

inline JobSupport& job_support() {
  static JobSupport support;
  return support;
}

}  // namespace pixbench
