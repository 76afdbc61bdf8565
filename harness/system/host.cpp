#include "harness/system/host.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <fmt/format.h>

#include <pixbench/error.h>

namespace pixbench {
namespace {

/// This process's cgroup and its ancestors, any of which may hold the limit that binds.
std::vector<std::filesystem::path> cgroup_folders() {
  std::vector<std::filesystem::path> folders{"/sys/fs/cgroup"};
  std::ifstream memberships("/proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    if (!line.starts_with("0::/")) continue;
    for (const auto& part : std::filesystem::path(line.substr(4))) {
      folders.push_back(folders.back() / part);
    }
  }
  return folders;
}

/// 0 for text such as "max".
std::int64_t leading_number(const std::string& text) {
  std::int64_t number = 0;
  std::istringstream(text) >> number;
  return number;
}

}  // namespace

const std::vector<std::string>& known_isas() {
  static const std::vector<std::string> names{"avx512", "avx2", "baseline"};
  return names;
}

bool host_has_isa(const std::string& isa) {
#if defined(__x86_64__)
  if (isa == "avx2") return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (isa == "avx512") {
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
           __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq");
  }
#endif
  return isa == "baseline";
}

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

int usable_threads() {
  std::int64_t threads = std::max<std::int64_t>(1, std::ssize(allowed_cpus()));
  const auto apply_quota = [&](const std::string& quota_and_period) {
    std::int64_t quota = 0;
    std::int64_t period = 0;
    std::istringstream(quota_and_period) >> quota >> period;
    // Rounding up would have the threads throttled.
    if (quota > 0 && period > 0) threads = std::clamp<std::int64_t>(quota / period, 1, threads);
  };
  for (const auto& folder : cgroup_folders()) apply_quota(first_line_of(folder / "cpu.max"));
  apply_quota(first_line_of("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") + " " +
              first_line_of("/sys/fs/cgroup/cpu/cpu.cfs_period_us"));
  return static_cast<int>(threads);
}

std::int64_t available_memory_bytes() {
  std::int64_t bytes = leading_number(proc_field("/proc/meminfo", "MemAvailable")) * 1024;
  const auto apply_limit = [&](const std::string& path) {
    const std::int64_t limit = leading_number(first_line_of(path));
    if (limit > 0) bytes = std::min(bytes, limit);
  };
  for (const auto& folder : cgroup_folders()) apply_limit(folder / "memory.max");
  apply_limit("/sys/fs/cgroup/memory/memory.limit_in_bytes");
  return bytes;
}

std::int64_t last_level_cache_bytes() {
  std::int64_t largest = 0;
  for (int index = 0; index < 8; ++index) {
    const std::string size =
        first_line_of(fmt::format("/sys/devices/system/cpu/cpu0/cache/index{}/size", index));
    largest = std::max(largest, leading_number(size) * 1024);
  }
  return largest > 0 ? largest : std::max<std::int64_t>(0, sysconf(_SC_LEVEL3_CACHE_SIZE));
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
