#include "harness/engines/gate/differences.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "harness/base/text.h"

namespace pixbench {
namespace {

using NamedValues = std::map<std::string, std::string>;

// Counts vary a little between processes, so they must differ by this share, and by a least amount.
constexpr double least_differing_share = 0.1;
constexpr double least_page_faults = 1;
constexpr double least_scratch_bytes = 256 << 10;
constexpr double least_counter_share = 0.02;
constexpr std::size_t build_id_digits = 8;

void add_libraries(NamedValues& values, const TimedStacks& stacks, Binaries& binaries) {
  for (const std::string& path : stacks.files) {
    const std::string name = std::filesystem::path(path).filename();
    const std::size_t suffix = name.find(".so");
    if (suffix == std::string::npos) continue;
    values["shared library " + name.substr(0, suffix)] = path;
  }
  for (const std::string& path : stacks.files) {
    if (path.find(".so") == std::string::npos && path.starts_with('/') &&
        !values.contains("compiler"))
      values["compiler"] = binaries.at(path).compilers();
  }
}

NamedValues values_of(const SideConditions& conditions, const TimedStacks& stacks,
                      Binaries& binaries) {
  NamedValues values{{"instruction set", conditions.isa},
                     {"threads in use", std::to_string(stacks.threads_in_use())}};
  if (conditions.build) {
    values.insert({{"compiler", conditions.build->compiler},
                   {"flags", conditions.build->flags},
                   {"build type", conditions.build->build_type}});
    for (const auto& [name, version] : conditions.build->libraries)
      values["library " + name] = version;
  } else {
    values["flags"] = hottest_flags(stacks);
  }
  for (const auto& [name, value] : conditions.knobs) values["knob " + name] = value;
  add_libraries(values, stacks, binaries);
  return values;
}

/// Each build has its own copy of a project's library, so the path alone is no difference.
std::string library_text(const std::string& path, Binaries& binaries) {
  if (path.empty()) return path;
  const Binary& library = binaries.at(path);
  const std::string id = library.build_id().substr(0, build_id_digits);
  return id.empty() ? library.file_name() : fmt::format("{}, build {}", library.file_name(), id);
}

void add_resources(const ResourceUse& older, const ResourceUse& newer, const char* memory_name,
                   std::vector<SideDifference>& differences) {
  const auto add = [&](const std::string& what, double base, double candidate, double least_share,
                       double least, std::string (*text)(double)) {
    if (std::abs(candidate - base) >= std::max(least, least_share * std::max(base, candidate)))
      differences.push_back({what, text(base), text(candidate)});
  };
  add("page faults a call", older.page_faults, newer.page_faults, least_differing_share,
      least_page_faults, count_text);
  add(memory_name, static_cast<double>(older.scratch_bytes),
      static_cast<double>(newer.scratch_bytes), least_differing_share, least_scratch_bytes,
      bytes_text);
  for (const auto& [name, count] : older.counters) {
    if (const auto other = newer.counters.find(name); other != newer.counters.end())
      add(name + " a call", count, other->second, least_counter_share, 1, count_text);
  }
}

}  // namespace

std::vector<SideDifference> differences_between(const std::array<SideConditions, 2>& conditions,
                                                const ProfiledPair& sides, Binaries& binaries) {
  std::array values{values_of(conditions[0], sides[0], binaries),
                    values_of(conditions[1], sides[1], binaries)};
  std::set<std::string> names;
  for (const NamedValues& side : values) {
    for (const auto& [name, value] : side) names.insert(name);
  }
  std::vector<SideDifference> differences;
  for (const std::string& name : names) {
    SideDifference difference{name, values[0][name], values[1][name]};
    // Only debug information holds an executable's flags.
    if (name == "flags" && !conditions[0].build &&
        (difference.base.empty() || difference.candidate.empty()))
      continue;
    if (difference.base != difference.candidate && name.starts_with("shared library "))
      difference = {name, library_text(difference.base, binaries),
                    library_text(difference.candidate, binaries)};
    if (difference.base == difference.candidate) continue;
    for (std::string* value : {&difference.base, &difference.candidate}) {
      if (value->empty()) *value = "none";
    }
    differences.push_back(std::move(difference));
  }
  if (conditions[0].resources && conditions[1].resources)
    add_resources(*conditions[0].resources, *conditions[1].resources,
                  conditions[0].build ? "scratch memory" : "peak memory", differences);
  return differences;
}

}  // namespace pixbench
