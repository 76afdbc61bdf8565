#include "harness/model/matching.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "harness/base/knob_text.h"
#include "harness/base/param_text.h"

namespace pixbench {
namespace {

/// The machine id describes only the driver's machine, so a job's key includes how many machines it
/// ran on.
std::string job_key(const Result& result) {
  if (!result.ranks) return {};
  const auto machines = result.measured.counters.find("machines");
  return fmt::format(" {} ranks on {}", *result.ranks,
                     machines == result.measured.counters.end() ? 1 : machines->second);
}

std::string with_params(std::string key, const ParamValues& params) {
  for (const auto& [name, value] : params) key += fmt::format("\n{}={}", name, param_text(value));
  return key;
}

}  // namespace

std::string pixels_key(const Result& result) {
  const Shape& shape = result.shape;
  return fmt::format("{}\n{} {} {}x{}x{} {}\n",
                     result.imported() ? result.variant : result.algorithm, result.revision,
                     type_name(shape.type), shape.width, shape.height, shape.planes,
                     result.input_hash);
}

std::string execution_key(const Result& result) {
  return fmt::format("{} {} {} {} {}{}{}\n", result.threads.value_or(-1),
                     result.isa_asked.value_or(""), result.device.value_or(-1), result.clock,
                     result.cache, job_key(result), knobs_text(result.knobs_asked, " "));
}

std::string result_key(const Result& result) {
  return result.variant + "\n" + pixels_key(result) + execution_key(result);
}

std::string result_name(const Result& result) {
  return result.case_label.empty() ? result.variant : result.variant + " " + result.case_label;
}

std::size_t Matcher::add(const std::string& key, const Result& result) {
  const auto [entry, is_new] = numbers_.emplace(with_params(key, result.params), entries_.size());
  if (is_new) entries_.push_back({key, result.params, result.changed_params});
  return entry->second;
}

std::vector<std::string> Matcher::classes() const {
  struct Use {
    std::size_t entries = 0;
    std::set<std::string> defaults;
  };
  const auto is_default = [](const Entry& entry, const std::string& name) {
    return std::count(entry.changed_params.begin(), entry.changed_params.end(), name) == 0;
  };
  std::map<std::string, std::size_t> entries_with_key;
  std::map<std::pair<std::string, std::string>, Use> uses;
  for (const Entry& entry : entries_) {
    ++entries_with_key[entry.key];
    for (const auto& [name, value] : entry.params) {
      Use& use = uses[{entry.key, name}];
      ++use.entries;
      if (is_default(entry, name)) use.defaults.insert(param_text(value));
    }
  }
  std::vector<std::string> classes;
  for (const Entry& entry : entries_) {
    ParamValues telling = entry.params;
    std::erase_if(telling, [&](const auto& param) {
      const Use& use = uses.at({entry.key, param.first});
      // If the default has changed, the value that results without the parameter used is unknown.
      return use.entries < entries_with_key.at(entry.key) && use.defaults.size() == 1 &&
             is_default(entry, param.first);
    });
    classes.push_back(with_params(entry.key, telling));
  }
  return classes;
}

}  // namespace pixbench
