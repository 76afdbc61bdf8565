#include "harness/platform/host.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <pixbench/error.h>

#include "harness/platform/cgroup.h"

namespace pixbench {
namespace {

std::int64_t leading_number(const std::string& text) {
  std::int64_t number = 0;
  std::istringstream(text) >> number;
  return number;
}

/// Returns the size of the first CPU's data cache at each level.
std::map<std::int64_t, std::int64_t> cache_bytes_by_level() {
  std::map<std::int64_t, std::int64_t> sizes;
  for (int index = 0; index < 8; ++index) {
    const auto property = [&](const char* name) {
      return first_line_of(
          fmt::format("/sys/devices/system/cpu/cpu0/cache/index{}/{}", index, name));
    };
    const std::int64_t bytes = leading_number(property("size")) * 1024;
    if (bytes > 0 && property("type") != "Instruction")
      sizes[leading_number(property("level"))] = bytes;
  }
  return sizes;
}

}  // namespace

std::vector<int> allowed_cpus() {
  cpu_set_t mask{};
  sched_getaffinity(0, sizeof mask, &mask);
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &mask)) cpus.push_back(cpu);
  }
  return cpus;
}

void restrict_to_cpus(const std::vector<int>& cpus) {
  const std::vector<int> allowed = allowed_cpus();
  cpu_set_t mask{};
  for (const int cpu : cpus) {
    if (std::find(allowed.begin(), allowed.end(), cpu) == allowed.end()) {
      throw InputError(fmt::format("--cpus: CPU {} is not among those this process may use: {}",
                                   cpu, fmt::join(allowed, ",")));
    }
    CPU_SET(cpu, &mask);
  }
  if (sched_setaffinity(0, sizeof mask, &mask) != 0) throw InputError("--cpus: the system refused");
}

PinnedToCpus::~PinnedToCpus() {
  cpu_set_t mask{};
  for (const int cpu : before_) CPU_SET(cpu, &mask);
  sched_setaffinity(0, sizeof mask, &mask);
}

int usable_threads() {
  const double allowed = std::max<double>(1, static_cast<double>(allowed_cpus().size()));
  // A fractional quota is rounded down, because an extra thread would cause throttling.
  return static_cast<int>(std::clamp(cpu_quota().value_or(allowed), 1.0, allowed));
}

std::int64_t available_memory_bytes() {
  const std::int64_t bytes = leading_number(proc_field("/proc/meminfo", "MemAvailable")) * 1024;
  return std::min(bytes, memory_room_bytes().value_or(bytes));
}

std::int64_t last_level_cache_bytes() {
  const auto sizes = cache_bytes_by_level();
  return sizes.empty() ? std::max<std::int64_t>(0, sysconf(_SC_LEVEL3_CACHE_SIZE))
                       : sizes.rbegin()->second;
}

Caches host_caches() {
  static const Caches known = [] {
    Caches caches;
    const auto sizes = cache_bytes_by_level();
    if (sizes.contains(1)) caches.first_level_bytes = sizes.at(1);
    if (sizes.contains(2)) caches.second_level_bytes = sizes.at(2);
    if (!sizes.empty()) caches.last_level_bytes = sizes.rbegin()->second;
    return caches;
  }();
  return known;
}

std::string first_line_of(const std::string& path) {
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  return line;
}

std::string proc_field(const std::string& path, const std::string& key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const std::size_t value = line.find_first_not_of(" \t", line.find(':') + 1);
    if (line.starts_with(key) && value != std::string::npos) return line.substr(value);
  }
  return {};
}

}  // namespace pixbench
