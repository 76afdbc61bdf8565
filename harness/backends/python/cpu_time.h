#pragma once

#include <ctime>
#include <vector>

namespace pixbench::python {

/// Reads the CPU time of this process, and of its descendants.
class CpuTime {
 public:
  /// The kernel adds up a running thread's time only at its ticks, or when that thread's own clock
  /// is read. This finds the clocks of the threads and the descendants that exist now.
  void find_threads();

  [[nodiscard]] double seconds() const;

 private:
  std::vector<clockid_t> thread_clocks_;
  std::vector<clockid_t> descendant_clocks_;
};

}  // namespace pixbench::python
