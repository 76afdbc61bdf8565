#include "reports/facts.h"

#include <fmt/format.h>

#include "reports/figures.h"
#include "reports/text.h"

namespace pixbench {

Facts facts_of(const Run& run) {
  Facts facts;
  const auto add = [&](const std::string& name, const std::string& value) {
    if (!value.empty()) facts.emplace_back(name, value);
  };
  const Machine& machine = run.machine;
  add("Command", fmt::format("{}", fmt::join(run.command, " ")));
  if (run.checked) add("Seed", std::to_string(run.seed));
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
  for (const auto& [name, value] : build_facts_of(run.source, run.workers)) add(name, value);
  for (const std::string& credit : run.credits) add("Credit", credit);
  return facts;
}

Facts build_facts_of(const Source& source, const std::map<std::string, Build>& workers) {
  Facts facts;
  if (source.commit) {
    facts.emplace_back(
        "Source", fmt::format("{} on {}{}", *source.commit, source.branch.value_or("no branch"),
                              source.dirty ? ", with uncommitted changes" : ""));
  }
  for (const auto& [name, build] : workers) {
    if (!build.compiler.empty() || !build.libraries.empty())
      facts.emplace_back("Worker " + name, build_text(build));
  }
  return facts;
}

PageList fact_list(const Facts& facts) {
  PageList list;
  for (const auto& [name, value] : facts)
    list.emplace_back(PageObject{{"name", name}, {"value", value}});
  return list;
}

}  // namespace pixbench
