#include "harness/cases/case.h"

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>
#include <variant>

#include <fmt/format.h>
#include <xxhash.h>

#include "harness/base/knob_text.h"
#include "harness/cases/parameters.h"
#include "harness/cases/value_parsing.h"

namespace pixbench {
namespace {

std::string short_text(const ParamValue& value) {
  constexpr std::size_t longest_list = 60;
  const auto* list = std::get_if<std::vector<double>>(&value);
  std::string text = param_text(value);
  if (list == nullptr || text.size() <= longest_list) return text;
  return fmt::format("{}-values-{:016x}", list->size(), XXH3_64bits(text.data(), text.size()));
}

std::string params_path(const ParamValues& params) {
  std::string text;
  for (const auto& [name, value] : params) text += fmt::format("/{}={}", name, short_text(value));
  return text;
}

}  // namespace

std::string Case::label() const {
  std::string text =
      fmt::format("{}/{}/{}{}/{}/threads={}", algorithm, type_name(shape.type), size_text(),
                  params_path(named_params), dataset, threads_text(threads));
  if (ranks) text += fmt::format("/ranks={}", *ranks);
  if (isa) text += "/isa=" + *isa;
  text += knobs_text(knobs, "/");
  if (device) text += fmt::format("/device={}", *device);
  if (layout.pad != 0) text += fmt::format("/pad={}", layout.pad);
  if (layout.offset != 0) text += fmt::format("/offset={}", layout.offset);
  return text;
}

std::string Case::size_text() const {
  const std::string plane = fmt::format("{}x{}", shape.width, shape.height);
  return shape.planes == 1 ? plane : fmt::format("{}x{}", plane, shape.planes);
}

std::string Case::pixels_key() const {
  return fmt::format("{} {} {} {} {} {} {}", algorithm, type_name(shape.type), size_text(),
                     params_path(params), layout.pad, layout.offset,
                     image ? "file " + image->path : dataset);
}

double Case::reference_steps() const {
  return plan.reference_steps > 0 ? plan.reference_steps : static_cast<double>(shape.pixels());
}

std::vector<CaseGroup> group_by_pixels(const std::vector<Case>& cases) {
  std::vector<CaseGroup> groups;
  std::map<std::string, std::size_t> index_of;
  for (const Case& the_case : cases) {
    const auto [entry, is_new] = index_of.emplace(the_case.pixels_key(), groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(the_case);
  }
  return groups;
}

bool applies_to(const VariantInfo& variant, const Case& the_case) {
  return variant.algorithm() == the_case.algorithm &&
         variant.distributed == the_case.ranks.has_value();
}

bool runs_before(const Case& first, const Case& second) {
  return std::tuple(first.algorithm, first.ranks, first.shape.pixels()) <
         std::tuple(second.algorithm, second.ranks, second.shape.pixels());
}

bool is_timed_on(const VariantInfo& variant, const Case& member, const CaseGroup& group) {
  if (!applies_to(variant, member)) return false;
  if (variant.device.empty()) return true;
  const auto strength = [](const Case& c) {
    return c.threads == all_threads ? std::numeric_limits<int>::max() : c.threads;
  };
  return std::none_of(group.begin(), group.end(), [&](const Case& other) {
    return !other.ranks && other.device == member.device && other.knobs == member.knobs &&
           std::pair(strength(other), &member) > std::pair(strength(member), &other);
  });
}

}  // namespace pixbench
