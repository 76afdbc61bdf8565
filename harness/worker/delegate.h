// A backend can run its variants in other processes, as MPI does. The worker that the driver talks
// to then only forwards their requests.

#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>

namespace pixbench {

class Endpoint;

struct Delegate {
  /// The full names of the variants whose requests are forwarded.
  std::set<std::string> variants;
  /// Makes the endpoint that starts the other processes and forwards requests to them.
  std::function<std::unique_ptr<Endpoint>()> make_endpoint;
  /// A worker started with this as its only argument is one of those processes, and runs `main`.
  std::string flag;
  std::function<int()> main;
};

/// Nothing is set unless such a backend is linked.
inline Delegate& delegate() {
  static Delegate instance;
  return instance;
}

}  // namespace pixbench
