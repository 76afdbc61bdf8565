#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <pixbench/knob.h>

namespace pixbench {

inline constexpr int most_threads = 1024;

/// The CPUs in this process's affinity mask.
std::vector<int> allowed_cpus();

/// Narrows the affinity mask, which workers inherit. Throws `InputError` for a CPU outside it.
void restrict_to_cpus(const std::vector<int>& cpus);

/// Narrows the affinity mask for as long as it lives.
class PinnedToCpus {
 public:
  explicit PinnedToCpus(const std::vector<int>& cpus) { restrict_to_cpus(cpus); }
  PinnedToCpus(const PinnedToCpus&) = delete;
  PinnedToCpus& operator=(const PinnedToCpus&) = delete;
  ~PinnedToCpus();

 private:
  std::vector<int> before_ = allowed_cpus();
};

/// Returns the thread count for `--threads all`: the CPUs in the affinity mask, capped by the
/// cgroup quota.
int usable_threads();

/// Returns how much more can be allocated without swapping or exceeding the cgroup's limit.
std::int64_t available_memory_bytes();

/// Returns 0 if the system does not say.
std::int64_t last_level_cache_bytes();

/// A size that the system does not state keeps its default.
Caches host_caches();

/// Empty if the file cannot be read, as happens with much of /sys in containers.
std::string first_line_of(const std::string& path);

/// What follows the colon on the line of a /proc file that starts with `key`, or empty.
std::string proc_field(const std::string& path, const std::string& key);

}  // namespace pixbench
