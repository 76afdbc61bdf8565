#include "harness/measure/left_out.h"

#include <algorithm>
#include <string_view>

#include <fmt/format.h>

#include "harness/cases/names.h"

namespace pixbench {
namespace {

// cmake/Parts.cmake starts its reasons with this.
constexpr std::string_view not_needed_yet = "no run has needed it yet";

}  // namespace

bool may_match_unbuilt_part(const LeftOut& left_out, const Catalog& catalog,
                            const std::string& filter) {
  const bool is_partial = std::any_of(left_out.begin(), left_out.end(), [](const auto& entry) {
    return entry.second.starts_with(not_needed_yet);
  });
  // A mistyped algorithm is a mistake in any build.
  const std::string algorithm = normalised_name(filter.substr(0, filter.find('/')));
  return is_partial && (algorithm.find_first_of("*?[") != std::string::npos ||
                        left_out.contains(algorithm) || catalog.find_suite(algorithm) != nullptr);
}

std::vector<std::string> explain_left_out(const LeftOut& left_out, const Selection& selection) {
  std::vector<std::string> notes;
  for (const auto& entry : left_out) {
    const auto names_it = [&](const std::vector<std::string>& words) {
      return std::any_of(words.begin(), words.end(),
                         [&](const std::string& word) { return has_component(word, entry.first); });
    };
    if (names_it(selection.filters) || names_it(selection.required) || names_it(selection.isas))
      notes.push_back(fmt::format("{} was left out of this build: {}", entry.first, entry.second));
  }
  return notes;
}

const LeftOut::value_type* why_left_out(const LeftOut& left_out, const VariantInfo& variant) {
  const auto found = std::find_if(left_out.begin(), left_out.end(), [&](const auto& entry) {
    const std::string& part = entry.first;
    return variant.device == part || has_component(variant.name, part) ||
           (part == "baselines" && variant.role == Role::baseline);
  });
  return found == left_out.end() ? nullptr : &*found;
}

}  // namespace pixbench
