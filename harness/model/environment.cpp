#include "harness/model/environment.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/text.h"

namespace pixbench {

Environment environment_of(const Run& run) {
  Environment environment;
  const auto add = [&](const std::string& name, const std::string& value) {
    if (!value.empty()) environment.emplace_back(name, value);
  };
  const Machine& machine = run.machine;
  add("Command", fmt::format("{}", fmt::join(run.command, " ")));
  if (!run.imported()) add("Seed", std::to_string(run.seed));
  add("CPU", fmt::format("{}, {}", machine.cpu, counted(machine.cores, "usable core")));
  if (machine.cpu_quota) add("CPU quota", fmt::format("{:g} CPUs", *machine.cpu_quota));
  add("Instruction sets", fmt::format("{}", fmt::join(machine.isas, ", ")));
  if (machine.cache_bytes > 0)
    add("Largest cache",
        fmt::format("{:.3g} MiB", static_cast<double>(machine.cache_bytes) / (1 << 20)));
  for (std::size_t index = 0; index < machine.gpus.size(); ++index) {
    const DeviceInfo& gpu = machine.gpus[index];
    add(fmt::format("GPU {}", index),
        fmt::format("{}, {:.0f} GB, driver {}", gpu.name,
                    static_cast<double>(gpu.memory_bytes) / 1e9, gpu.driver));
  }
  add("Governor", machine.governor.value_or("not readable"));
  add("Turbo", !machine.turbo ? "not readable" : (*machine.turbo ? "on" : "off"));
  add("System", machine.kernel);
  for (const auto& [name, value] : build_environment_of(run.source, run.workers)) add(name, value);
  for (const std::string& credit : run.credits) add("Credit", credit);
  return environment;
}

Environment build_environment_of(const Source& source,
                                 const std::map<std::string, Build>& workers) {
  Environment environment;
  if (source.commit) {
    environment.emplace_back(
        "Source", fmt::format("{} on {}{}", *source.commit, source.branch.value_or("no branch"),
                              source.dirty ? ", with uncommitted changes" : ""));
  }
  for (const auto& [name, build] : workers) {
    if (!build.compiler.empty() || !build.libraries.empty())
      environment.emplace_back("Worker " + name, build_text(build));
  }
  return environment;
}

std::string build_text(const Build& build) {
  std::string text = build.compiler.empty() ? "an unnamed compiler" : build.compiler;
  if (!build.flags.empty()) text += ", " + build.flags;
  for (const auto& [library, version] : build.libraries)
    text += fmt::format("; {} {}", library, version);
  return text;
}

std::string side_text(const Source& source, const std::map<std::string, Build>& workers) {
  const bool is_bare_executable = workers.size() == 1 && workers.begin()->second.compiler.empty();
  if (!source.commit) return is_bare_executable ? workers.begin()->first : "a build outside git";
  return fmt::format("commit {}{}", source.commit->substr(0, 10),
                     source.dirty ? " with uncommitted changes" : "");
}

}  // namespace pixbench
