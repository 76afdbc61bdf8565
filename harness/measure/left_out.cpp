#include "harness/measure/left_out.h"

#include <algorithm>

#include <fmt/format.h>

#include "harness/cases/names.h"

namespace pixbench {
namespace {

/// Returns true if `part` is a whole slash-separated component of a filter or a variant's name.
bool has_component(const std::string& path, const std::string& part) {
  return normalised_name("/" + path + "/").find(normalised_name("/" + part + "/")) !=
         std::string::npos;
}

}  // namespace

bool names_left_out_part(const LeftOut& left_out, const std::string& filter) {
  return std::any_of(left_out.begin(), left_out.end(),
                     [&](const auto& entry) { return has_component(filter, entry.first); });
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
