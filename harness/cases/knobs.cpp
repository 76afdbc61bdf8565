#include "harness/cases/knobs.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/cases/names.h"
#include "harness/cases/overrides.h"
#include "harness/cases/value_parsing.h"

namespace pixbench {
namespace {

void add_if_new(std::vector<std::string>& words, const std::string& word) {
  if (std::find(words.begin(), words.end(), word) == words.end()) words.push_back(word);
}

/// Prefers the exact spelling, and otherwise ignores case and the difference between `-` and `_`.
const std::string* find_spelling(const std::vector<std::string>& valid, const std::string& typed) {
  auto found = std::find(valid.begin(), valid.end(), typed);
  if (found == valid.end())
    found = std::find_if(valid.begin(), valid.end(), [&](const std::string& word) {
      return normalised_name(word) == normalised_name(typed);
    });
  return found == valid.end() ? nullptr : &*found;
}

const Tuning* nearest_tuning(const VariantInfo& variant, const Case& the_case,
                             const Execution& execution, const std::vector<Tuning>& tunings) {
  const auto distance = [&](const Tuning& tuning) {
    const double area_ratio = static_cast<double>(tuning.width) / the_case.shape.width *
                              static_cast<double>(tuning.height) / the_case.shape.height;
    return std::tuple(tuning.params != the_case.params, tuning.isa != execution.isa,
                      std::abs(std::log(area_ratio)), std::abs(tuning.threads - execution.threads));
  };
  const Tuning* nearest = nullptr;
  for (const Tuning& tuning : tunings) {
    if (tuning.variant == variant.name && tuning.type == the_case.shape.type &&
        (nearest == nullptr || distance(tuning) <= distance(*nearest)))
      nearest = &tuning;
  }
  return nearest;
}

}  // namespace

const Knob* find_knob(const std::vector<Knob>& knobs, const std::string& name) {
  const auto found =
      std::find_if(knobs.begin(), knobs.end(), [&](const Knob& knob) { return knob.name == name; });
  return found == knobs.end() ? nullptr : &*found;
}

bool has_value(const Knob& knob, const std::string& value) {
  return std::find(knob.values.begin(), knob.values.end(), value) != knob.values.end();
}

KnobValues nth_combination(const std::vector<Knob>& knobs, std::size_t number) {
  KnobValues values;
  for (const Knob& knob : knobs) {
    values[knob.name] = knob.values[number % knob.values.size()];
    number /= knob.values.size();
  }
  return values;
}

std::vector<KnobValues> parse_knob_sweep(const std::string& flag,
                                         const std::vector<std::string>& texts) {
  std::map<std::string, Knob> by_name;
  std::set<std::pair<std::string, std::string>> seen;
  for (const std::string& text : texts) {
    const auto [name, value] = parse_setting(flag, text);
    Knob& knob = by_name[normalised_name(name)];
    knob.name = name;
    if (seen.emplace(normalised_name(name), value).second) knob.values.push_back(value);
  }
  std::vector<Knob> swept;
  double count = by_name.empty() ? 0 : 1;
  for (const auto& [name, knob] : by_name) {
    swept.push_back(knob);
    count *= static_cast<double>(knob.values.size());
  }
  require_few_enough(count);
  std::vector<KnobValues> combinations(static_cast<std::size_t>(count));
  for (std::size_t number = 0; number < combinations.size(); ++number)
    combinations[number] = nth_combination(swept, number);
  return combinations;
}

KnobValues declared_knob_values(const KnobValues& asked, const std::vector<VariantInfo>& variants) {
  std::vector<std::string> names;
  std::map<std::string, std::vector<std::string>> values;
  for (const VariantInfo& variant : variants) {
    for (const Knob& knob : variant.knobs) {
      add_if_new(names, knob.name);
      for (const std::string& value : knob.values) add_if_new(values[knob.name], value);
    }
  }
  KnobValues declared;
  for (const auto& [typed_name, typed_value] : asked) {
    const std::string* name = find_spelling(names, typed_name);
    if (name == nullptr)
      throw InputError(fmt::format("unknown knob '{:.100}'; the selected variants have {}{}",
                                   typed_name, names.empty() ? "none" : "",
                                   fmt::join(names, ", ")));
    const std::string* value = find_spelling(values.at(*name), typed_value);
    if (value == nullptr)
      throw InputError(fmt::format("the knob {} has no value '{:.100}'; it takes {}", *name,
                                   typed_value, fmt::join(values.at(*name), ", ")));
    declared[*name] = *value;
  }
  return declared;
}

std::vector<Case> sweep_knobs(const std::vector<Case>& cases,
                              const std::vector<VariantInfo>& variants,
                              const std::vector<KnobValues>& combinations) {
  if (combinations.empty()) return cases;
  require_few_enough(static_cast<double>(cases.size()) * static_cast<double>(combinations.size()));
  std::vector<KnobValues> declared;
  declared.reserve(combinations.size());
  for (const KnobValues& asked : combinations)
    declared.push_back(declared_knob_values(asked, variants));

  std::vector<Case> swept;
  for (const Case& the_case : cases) {
    const auto is_unused = [&](const auto& entry) {
      return std::none_of(variants.begin(), variants.end(), [&](const VariantInfo& variant) {
        return applies_to(variant, the_case) && find_knob(variant.knobs, entry.first) != nullptr;
      });
    };
    std::set<KnobValues> seen;
    for (KnobValues values : declared) {
      std::erase_if(values, is_unused);
      if (seen.insert(values).second) swept.emplace_back(the_case).knobs = values;
    }
  }
  return swept;
}

Outcome refuse_knob_values(const std::vector<Knob>& knobs, const KnobValues& asked) {
  for (const auto& [name, value] : asked) {
    const Knob* knob = find_knob(knobs, name);
    if (knob != nullptr && !has_value(*knob, value))
      return Outcome::decline(
          fmt::format("its knob {} takes only {}", name, fmt::join(knob->values, ", ")));
  }
  return {};
}

KnobValues knobs_for(const VariantInfo& variant, const Case& the_case, const Execution& execution,
                     const std::vector<Tuning>& tunings) {
  const Tuning* tuning = nearest_tuning(variant, the_case, execution, tunings);
  KnobValues values;
  for (const Knob& knob : variant.knobs) {
    if (the_case.knobs.contains(knob.name)) {
      values[knob.name] = the_case.knobs.at(knob.name);
    } else if (tuning != nullptr && tuning->knobs.contains(knob.name) &&
               has_value(knob, tuning->knobs.at(knob.name))) {
      values[knob.name] = tuning->knobs.at(knob.name);
    }
  }
  return values;
}

}  // namespace pixbench
