#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "harness/profile/unwinder.h"

namespace pixbench {

/// Where the wall time of some calls went. Threads that work at the same moment share that moment,
/// so the stacks add up to at most `wall_s`. The rest is time in which no thread was working.
struct TimedStacks {
  double wall_s = 0;
  double calls = 0;
  std::int64_t samples = 0;
  std::int64_t lost_samples = 0;
  std::map<Stack, double> seconds;
  /// The key is a thread's id, and the value the CPU time in which it was not waiting.
  std::map<int, double> working_s;
  /// The key is the number of threads that worked at once.
  std::map<int, double> concurrency_s;
  /// The paths of the executable and its libraries.
  std::set<std::string> files;

  void add(const TimedStacks& other);

  /// Returns the greatest number of threads that worked at once for a tenth of the time.
  [[nodiscard]] int threads_in_use() const;
};

/// A sample that has been unwound.
struct StackSample {
  /// This counts only the time within calls.
  std::int64_t time_ns = 0;
  double cpu_s = 0;
  int thread = 0;
  Stack stack;
};

/// Shares the wall time out among the samples of working threads. `stacks.wall_s` must be set. At
/// most `cpus` can work at once.
void share_wall_time(std::vector<StackSample> samples, std::int64_t period_ns, int cpus,
                     TimedStacks& stacks);

/// Turns the recordings of one program into stacks.
class StackCollector {
 public:
  StackCollector(Binaries& binaries, int cpus) : binaries_(binaries), cpus_(cpus) {}

  /// Uses only the samples within the spans, which may overlap. `calls` is left for the caller.
  TimedStacks stacks_of(const Recording& recording, std::vector<CallSpan> spans);

 private:
  Binaries& binaries_;
  int cpus_;
  /// The key is a process's id.
  std::map<int, Unwinder> unwinders_;
};

/// Sorts the spans, and joins those that overlap.
std::vector<CallSpan> merged_spans(std::vector<CallSpan> spans);

}  // namespace pixbench
