#include "harness/measure/machine.h"

#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <iterator>
#include <sstream>

#include <fmt/format.h>
#include <xxhash.h>

#include "harness/base/text.h"
#include "harness/model/run.h"
#include "harness/platform/cgroup.h"
#include "harness/platform/host.h"
#include "harness/platform/instruction_sets.h"

namespace pixbench {
namespace {

constexpr double busy_share = 0.15;

std::string cpu_model() {
  std::string model = proc_field("/proc/cpuinfo", "model name");
  // Virtual machines often give one name to several generations.
  const std::string family = proc_field("/proc/cpuinfo", "cpu family");
  if (!family.empty())
    return fmt::format("{} (family {}, model {})", model, family,
                       proc_field("/proc/cpuinfo", "model\t"));
  return fmt::format("Arm implementer {}, part {}", proc_field("/proc/cpuinfo", "CPU implementer"),
                     proc_field("/proc/cpuinfo", "CPU part"));
}

std::optional<bool> turbo() {
  const std::string boost = first_line_of("/sys/devices/system/cpu/cpufreq/boost");
  if (!boost.empty()) return boost == "1";
  const std::string no_turbo = first_line_of("/sys/devices/system/cpu/intel_pstate/no_turbo");
  return no_turbo.empty() ? std::nullopt : std::optional(no_turbo == "0");
}

/// CUDA and OpenCL may both list a GPU under the same name. It is counted once.
std::vector<DeviceInfo> gpus_in(const Catalog& catalog) {
  std::map<std::string, std::vector<DeviceInfo>> by_kind;
  for (const VariantInfo& variant : catalog.variants) {
    if (variant.timed) by_kind[variant.device] = variant.devices;
  }
  std::vector<DeviceInfo> gpus;
  for (const auto& [kind, devices] : by_kind) {
    const std::vector<DeviceInfo> known = gpus;
    std::copy_if(
        devices.begin(), devices.end(), std::back_inserter(gpus), [&](const DeviceInfo& device) {
          return device.gpu &&
                 std::none_of(known.begin(), known.end(),
                              [&](const DeviceInfo& other) { return other.name == device.name; });
        });
  }
  return gpus;
}

double busy_seconds_on_our_cpus() {
  const std::vector<int> cpus = allowed_cpus();
  double ticks = 0;
  std::ifstream stat("/proc/stat");
  for (std::string line; std::getline(stat, line) && line.starts_with("cpu");) {
    if (line.starts_with("cpu ")) continue;
    std::istringstream fields(line.substr(3));
    int cpu = 0;
    std::array<double, 8> spent{};  // user, nice, system, idle, iowait, irq, softirq, steal
    fields >> cpu;
    for (double& field : spent) fields >> field;
    if (std::binary_search(cpus.begin(), cpus.end(), cpu))
      ticks += spent[0] + spent[1] + spent[2] + spent[7];
  }
  return ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
}

/// A Python worker's fork server outlives many cases, and its imports are no other work.
double living_children_seconds() {
  double ticks = 0;
  std::ifstream children(fmt::format("/proc/self/task/{}/children", getpid()));
  for (pid_t child = 0; children >> child;) {
    const std::string stat = first_line_of(fmt::format("/proc/{}/stat", child));
    // After the name, these are the user and system times of the process and of its children.
    const std::vector<std::string> fields = split_at(stat.substr(stat.rfind(')') + 1), ' ');
    for (std::size_t field = 12; field < std::min<std::size_t>(16, fields.size()); ++field)
      ticks += std::stod(fields[field]);
  }
  return ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
}

double others_seconds() {
  double seconds = busy_seconds_on_our_cpus() - living_children_seconds();
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
      seconds -= static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
    }
  }
  return seconds;
}

}  // namespace

Machine describe_machine(const Catalog& catalog) {
  Machine machine{.cpu = cpu_model(),
                  .cores = usable_threads(),
                  .cpu_quota = cpu_quota(),
                  .cache_bytes = last_level_cache_bytes(),
                  .turbo = turbo()};
  std::copy_if(known_isas().begin(), known_isas().end(), std::back_inserter(machine.isas),
               host_has_isa);
  utsname system{};
  uname(&system);
  machine.kernel = fmt::format("{} {} {}", system.sysname, system.release, system.machine);
  const std::string governor = first_line_of(fmt::format(
      "/sys/devices/system/cpu/cpu{}/cpufreq/scaling_governor", allowed_cpus().front()));
  if (!governor.empty()) machine.governor = governor;
  machine.gpus = gpus_in(catalog);
  std::string identity = fmt::format("{}\n{}", machine.cpu, machine.cores);
  for (const DeviceInfo& gpu : machine.gpus) identity += "\n" + gpu.name;
  machine.id = fmt::format("{:016x}", XXH3_64bits(identity.data(), identity.size()));
  return machine;
}

LoadMeter::LoadMeter() : others_at_start_s_(others_seconds()) {}

std::optional<std::string> LoadMeter::warning() const {
  // The kernel counts in ticks of 10 ms, which are a large share of a short wait.
  constexpr double resolution_s = 0.03;
  const double others_s = others_seconds() - others_at_start_s_;
  const double share = others_s / (elapsed_.seconds() * static_cast<double>(allowed_cpus().size()));
  if (share < busy_share || others_s < 2 * resolution_s) return std::nullopt;
  return fmt::format("{}: other work took {:.0f}% of the CPUs, so times are less reliable",
                     busy_warning, std::min(1.0, share) * 100);
}

}  // namespace pixbench
