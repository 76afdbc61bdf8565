#include "harness/cases/unused_values.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/cases/parameters.h"

namespace pixbench {
namespace {

struct UsedValues {
  std::set<PixelType> types;
  std::set<std::string> images;
  std::set<std::string> datasets;
  std::set<std::int64_t> planes;
  /// The names and values of parameters, for each algorithm.
  std::map<std::string, std::set<std::pair<std::string, ParamValue>>> params;

  explicit UsedValues(const std::vector<Case>& cases) {
    for (const Case& each : cases) {
      types.insert(each.shape.type);
      if (each.image) images.insert(each.image->path);
      datasets.insert(each.dataset);
      planes.insert(each.shape.planes);
      params[each.algorithm].insert(each.params.begin(), each.params.end());
    }
  }

  [[nodiscard]] bool has_setting(const Catalog& catalog, const std::string& name,
                                 const std::string& text) const {
    return std::ranges::any_of(params, [&](const auto& algorithm) {
      const ParameterInfo* parameter = find_parameter(*catalog.find_suite(algorithm.first), name);
      return parameter != nullptr &&
             algorithm.second.contains({parameter->name, parse_param(*parameter, text)});
    });
  }
};

}  // namespace

void require_values_used(const Catalog& catalog, const Selection& selection,
                         const Expansion& expansion) {
  const auto require = [&](bool is_used, const std::string& flag) {
    if (is_used) return;
    throw InputError(fmt::format("no selected algorithm accepts {}{}{}", flag,
                                 expansion.notices.empty() ? "" : "\n  ",
                                 fmt::join(expansion.notices, "\n  ")));
  };
  const UsedValues used(expansion.cases);
  for (const PixelType type : selection.types)
    require(used.types.contains(type), fmt::format("--type {}", type_name(type)));
  for (const auto& file : selection.images)
    require(used.images.contains(file->path), "the image " + file->path);
  for (const std::string& dataset : selection.datasets)
    require(used.datasets.contains(dataset), "--dataset " + dataset);
  for (const Size& size : selection.sizes)
    require(size.planes == 0 || used.planes.contains(size.planes),
            fmt::format("{} planes", size.planes));
  for (const auto& [name, text] : selection.settings)
    require(used.has_setting(catalog, name, text), fmt::format("--set {}={}", name, text));
  require(!expansion.cases.empty(), "these flags");
}

}  // namespace pixbench
