#include "harness/cases/names.h"

#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pixbench {
namespace {

std::size_t edit_distance(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

InputError unknown_name(const std::string& kind, const std::string& name,
                        const std::vector<std::string>& valid) {
  const std::string typed = name.substr(0, 200);
  std::set<std::pair<std::size_t, std::string>> ranked;
  for (const std::string& candidate : valid) {
    const bool contains = typed.size() > 2 && candidate.find(typed) != std::string::npos;
    ranked.emplace(contains ? 1 : edit_distance(normalised_name(typed), normalised_name(candidate)),
                   candidate);
  }
  const bool close =
      !ranked.empty() && ranked.begin()->first <= std::max<std::size_t>(2, typed.size() / 3);
  const std::size_t shown = close ? 4 : 12;
  std::vector<std::string> nearest;
  for (const auto& [distance, candidate] : ranked) {
    if (nearest.size() == shown || (close && distance > ranked.begin()->first + 1)) break;
    nearest.push_back(candidate);
  }
  if (nearest.empty())
    return InputError(fmt::format("unknown {} '{}': there are none", kind, typed));
  return InputError(fmt::format("unknown {} '{}'; {}: {}", kind, typed,
                                close ? "did you mean" : "the nearest are",
                                fmt::join(nearest, ", ")));
}

std::string normalised_name(std::string name) {
  for (char& letter : name) {
    letter =
        letter == '-' ? '_' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return name;
}

bool matches_filter(const std::string& filter, const std::string& variant) {
  const auto matches = [](const std::string& glob, const std::string& name) {
    const std::string under = glob + (glob.ends_with('/') ? "*" : "/*");
    return fnmatch(glob.c_str(), name.c_str(), 0) == 0 ||
           fnmatch(under.c_str(), name.c_str(), 0) == 0;
  };
  return filter == variant || matches(filter, variant) ||
         matches(normalised_name(filter), normalised_name(variant));
}

bool has_component(const std::string& path, const std::string& part) {
  return normalised_name("/" + path + "/").find(normalised_name("/" + part + "/")) !=
         std::string::npos;
}

bool matches_any(const std::vector<std::string>& filters, const std::string& variant) {
  return std::any_of(filters.begin(), filters.end(),
                     [&](const std::string& filter) { return matches_filter(filter, variant); });
}

bool matches_some(const std::string& filter, const std::vector<std::string>& variants) {
  return std::any_of(variants.begin(), variants.end(),
                     [&](const std::string& variant) { return matches_filter(filter, variant); });
}

}  // namespace pixbench
