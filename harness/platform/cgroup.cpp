#include "harness/platform/cgroup.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace pixbench {
namespace {

namespace fs = std::filesystem;

/// Returns the folders of this process's cgroup and its ancestors, since any of them may set the
/// tightest limit.
std::vector<fs::path> folders_of(const std::string& controller) {
  const fs::path root = "/sys/fs/cgroup";
  std::vector<fs::path> folders;
  std::ifstream memberships("/proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    const std::size_t first = line.find(':') + 1;
    const std::size_t second = line.find(':', first);
    const std::string controllers = line.substr(first, second - first);
    if (!controllers.empty() &&
        ("," + controllers + ",").find("," + controller + ",") == std::string::npos)
      continue;
    folders.push_back(controllers.empty() ? root : root / controller);
    for (const fs::path& part : fs::path(line.substr(second + 1)).relative_path())
      folders.push_back(folders.back() / part);
  }
  return folders;
}

/// Returns 0 for a missing file, and for text such as "max".
double number_in_file(const fs::path& file, int numbers_before = 0) {
  std::ifstream text(file);
  double number = 0;
  for (int index = 0; index <= numbers_before; ++index) text >> number;
  return number;
}

double statistic(const fs::path& file, const std::string& wanted) {
  std::ifstream text(file);
  std::string name;
  for (double value = 0; text >> name >> value;) {
    if (name == wanted) return value;
  }
  return 0;
}

template <class T>
void keep_least(std::optional<T>& least, T value) {
  least = std::min(least.value_or(value), value);
}

}  // namespace

std::optional<double> cpu_quota() {
  std::optional<double> least;
  for (const fs::path& folder : folders_of("cpu")) {
    const double quota =
        number_in_file(folder / "cpu.max") + number_in_file(folder / "cpu.cfs_quota_us");
    const double period =
        number_in_file(folder / "cpu.max", 1) + number_in_file(folder / "cpu.cfs_period_us");
    if (quota > 0 && period > 0) keep_least(least, quota / period);
  }
  return least;
}

double throttled_seconds() {
  static const std::vector<fs::path> folders =
      cpu_quota() ? folders_of("cpu") : std::vector<fs::path>{};
  double seconds = 0;
  for (const fs::path& folder : folders) {
    seconds += statistic(folder / "cpu.stat", "throttled_usec") * 1e-6 +
               statistic(folder / "cpu.stat", "throttled_time") * 1e-9;
  }
  return seconds;
}

std::optional<std::int64_t> memory_room_bytes() {
  // Under v1, no limit reads as nearly 2^63.
  constexpr double unlimited = 1e18;
  std::optional<std::int64_t> least;
  for (const fs::path& folder : folders_of("memory")) {
    const double limit =
        number_in_file(folder / "memory.max") + number_in_file(folder / "memory.limit_in_bytes");
    if (limit <= 0 || limit >= unlimited) continue;
    double used = number_in_file(folder / "memory.current") +
                  number_in_file(folder / "memory.usage_in_bytes");
    // The kernel can reclaim the page cache, so it does not count as used.
    for (const std::string name : {"active_file", "inactive_file"}) {
      used -= std::max(statistic(folder / "memory.stat", name),
                       statistic(folder / "memory.stat", "total_" + name));
    }
    keep_least(least, static_cast<std::int64_t>(std::clamp(limit - used, 0.0, limit)));
  }
  return least;
}

}  // namespace pixbench
