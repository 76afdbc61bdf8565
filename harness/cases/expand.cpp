#include "harness/cases/expand.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <map>
#include <set>
#include <string_view>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "datasets/recipes.h"
#include "harness/cases/check_sweeps.h"
#include "harness/cases/knobs.h"
#include "harness/cases/overrides.h"
#include "harness/cases/parameters.h"
#include "harness/cases/unused_values.h"

namespace pixbench {
namespace {

template <class T>
bool contains(const std::vector<T>& values, const T& value) {
  return std::find(values.begin(), values.end(), value) != values.end();
}

template <class T>
std::vector<std::optional<T>> each_or_unset(const std::vector<T>& values) {
  return values.empty() ? std::vector<std::optional<T>>(1)
                        : std::vector<std::optional<T>>(values.begin(), values.end());
}

/// Returns the file's pixel type if the suite has it, or else the suite's next wider type.
std::optional<PixelType> type_for_image(const SuiteInfo& suite, const ImageFile& file) {
  for (const PixelType type :
       {PixelType::u8, PixelType::u16, PixelType::f32, PixelType::c64, PixelType::f64}) {
    if (type >= file.shape.type && contains(suite.types, type)) return type;
  }
  return std::nullopt;
}

std::string domain_complaint(Domain content) {
  return content == Domain::with_nans ? "it is not defined for NaN"
                                      : "it is not defined for infinities";
}

/// Collects the cases of one algorithm, and the reasons why others were left out.
class SuiteExpander {
 public:
  SuiteExpander(const SuiteInfo& suite, const std::vector<VariantInfo>& variants,
                const Selection& selection, const Planner& planner)
      : suite_(suite), selection_(selection), planner_(planner) {
    for (const VariantInfo& variant : variants) {
      if (variant.algorithm() == suite.name) (variant.distributed ? has_jobs_ : has_others_) = true;
    }
    for (const auto& file : selection.images)
      paths_by_name_[std::filesystem::path(file->path).filename()].insert(file->path);
    for (const auto& setting : selection.settings) {
      if (const ParameterInfo* parameter = find_parameter(suite, setting.first))
        set_parameters_.insert(parameter->name);
    }
    for (const Size& size : selection.sizes)
      asked_sizes_.emplace(size.width, size.height, size.planes);
  }

  void add(const Sweep& sweep) {
    if (sweep.sizes.empty() && selection_.images.empty())
      refusals.insert("it has no size of its own, so give it one with --size WxH");
    for (const PixelType type : sweep.types) {
      for (const Size& size : sweep.sizes) {
        for (const std::string& dataset : sweep.datasets) add_dataset(sweep, type, size, dataset);
      }
    }
    for (const auto& file : selection_.images) add_image(sweep, file);
  }

  std::vector<Case> cases;
  std::set<std::string> refusals;

 private:
  std::optional<std::int64_t> planes_for(const Size& size, std::int64_t natural) {
    if (suite_.planes == 0) return size.planes != 0 ? size.planes : natural;
    if (size.planes == suite_.planes ||
        (size.planes == 0 && (natural == 1 || natural == suite_.planes))) {
      return suite_.planes;
    }
    if (asked_sizes_.contains({size.width, size.height, size.planes}) || size.planes == 0) {
      refusals.insert(fmt::format("it needs {} planes, not {}", suite_.planes,
                                  size.planes != 0 ? size.planes : natural));
    }
    return std::nullopt;
  }

  void add_dataset(const Sweep& sweep, PixelType type, const Size& size, const std::string& name) {
    const DatasetInfo* dataset = find_dataset(name);
    if (dataset == nullptr)
      throw InputError(fmt::format("{} names an unknown dataset, {}", suite_.name, name));
    const bool wrong_type = dataset->floats_only && !is_floating(type);
    if (wrong_type || dataset->needs > suite_.domain) {
      if (contains(selection_.datasets, name)) {
        refusals.insert(wrong_type ? fmt::format("the dataset {} has no integer form", name)
                                   : domain_complaint(dataset->needs));
      }
    } else if (const auto planes = planes_for(size, 1)) {
      add_remaining_axes(sweep,
                         {.shape = {type, size.width, size.height, *planes}, .dataset = name});
    }
  }

  void add_image(const Sweep& sweep, const std::shared_ptr<const ImageFile>& file) {
    const Shape& own = file->shape;
    const std::optional<PixelType> own_type = type_for_image(suite_, *file);
    if (selection_.types.empty() && !own_type) {
      refusals.insert(
          fmt::format("{} is {}, and only --type narrows it", file->path, type_name(own.type)));
      return;
    }
    for (const PixelType type : sweep.types) {
      if (selection_.types.empty() && type != own_type) continue;
      if (is_floating(type) && file->content > suite_.domain) {
        refusals.insert(fmt::format("{}, as in {}", domain_complaint(file->content), file->path));
        continue;
      }
      for (const Size& size : selection_.sizes.empty() ? std::vector<Size>{{own.width, own.height}}
                                                       : selection_.sizes) {
        if (const auto planes = planes_for(size, own.planes)) {
          add_remaining_axes(sweep, {.shape = {type, size.width, size.height, *planes},
                                     .dataset = image_name(*file),
                                     .image = file});
        }
      }
    }
  }

  /// Returns the file's name, or a path if another image or a dataset has the same name.
  [[nodiscard]] std::string image_name(const ImageFile& file) const {
    const std::string name = std::filesystem::path(file.path).filename();
    if (paths_by_name_.at(name).size() > 1) return file.path;
    return find_dataset(name) == nullptr ? name : "./" + name;
  }

  /// Plans the case. If the suite refuses the preset's parameters combined with the user's, it
  /// tries again with only the user's.
  bool plan_with(const ParamValues& params, Case& next) {
    next.named_params = params_for_type(suite_, next.shape.type, params);
    next.params = complete_params(suite_, next.shape.type, params);
    try {
      next.plan = planner_(next);
      return true;
    } catch (const InputError& error) {
      const ParamValues asked = set_by_the_user(params);
      if (!asked.empty() && asked != params) return plan_with(asked, next);
      refusals.insert(suite_.types.size() == 1
                          ? error.what()
                          : fmt::format("{} for {}", error.what(), type_name(next.shape.type)));
      return false;
    }
  }

  [[nodiscard]] ParamValues set_by_the_user(const ParamValues& params) const {
    ParamValues asked;
    for (const std::string& name : set_parameters_) asked[name] = params.at(name);
    return asked;
  }

  bool is_within_range(const Case& planned) {
    const std::optional<double> limit = planned.plan.largest_input;
    if (!planned.image || !limit || planned.image->largest <= *limit) return true;
    refusals.insert(fmt::format("{} holds a magnitude of {:.3g}, and past {:.3g} f32 can overflow",
                                planned.image->path, planned.image->largest, *limit));
    return false;
  }

  void add_remaining_axes(const Sweep& sweep, Case next) {
    next.algorithm = suite_.name;
    // Plan with the most ranks, because the size limits grow with the number of ranks.
    if (has_jobs_ && !sweep.ranks.empty())
      next.ranks = *std::max_element(sweep.ranks.begin(), sweep.ranks.end());
    for (const ParamValues& params : sweep.params) {
      if (!plan_with(params, next) || !is_within_range(next)) continue;
      for (const Layout& layout : sweep.layouts) {
        next.layout = layout;
        if (has_others_) add_ways_to_run(sweep, next, std::nullopt);
        for (const int ranks : has_jobs_ ? sweep.ranks : std::vector<int>())
          add_ways_to_run(sweep, next, ranks);
      }
    }
  }

  void add_ways_to_run(const Sweep& sweep, Case next, std::optional<int> ranks) {
    next.ranks = ranks;
    next.launcher = selection_.launcher;
    for (int threads : sweep.threads) {
      // Default to one thread per rank, so that jobs of different sizes show how a variant scales.
      if (ranks && threads == all_threads && selection_.threads.empty()) threads = 1;
      for (const auto& isa : each_or_unset(selection_.isas)) {
        for (const auto& device : each_or_unset(ranks ? std::vector<int>() : selection_.devices)) {
          std::tie(next.threads, next.isa, next.device) = std::tuple(threads, isa, device);
          if (seen_.emplace(next.pixels_key(), threads, isa, device, ranks).second)
            cases.push_back(next);
        }
      }
    }
  }

  const SuiteInfo& suite_;
  const Selection& selection_;
  const Planner& planner_;
  std::map<std::string, std::set<std::string>> paths_by_name_;
  std::set<std::string> set_parameters_;
  std::set<std::tuple<std::int64_t, std::int64_t, std::int64_t>> asked_sizes_;
  bool has_jobs_ = false;
  bool has_others_ = false;
  std::set<std::tuple<std::string, int, std::optional<std::string>, std::optional<int>,
                      std::optional<int>>>
      seen_;
};

std::vector<Sweep> preset_sweeps(const SuiteInfo& suite, Preset preset, Purpose purpose) {
  if (purpose == Purpose::checking) return check_sweeps(suite, preset);
  if (purpose == Purpose::applying) return {Sweep{}};
  if (preset == Preset::quick) return suite.presets.quick;
  if (preset == Preset::gpu && !suite.presets.gpu.empty()) return suite.presets.gpu;
  return preset == Preset::full ? suite.presets.full : suite.presets.standard;
}

double count_combinations(const std::vector<Sweep>& sweeps, const Selection& selection) {
  double count = 0;
  for (const Sweep& sweep : sweeps) {
    const std::size_t inputs = sweep.types.size() * sweep.sizes.size() * sweep.datasets.size() +
                               std::max<std::size_t>(1, selection.types.size()) *
                                   std::max<std::size_t>(1, selection.sizes.size()) *
                                   selection.images.size();
    auto product = static_cast<double>(inputs);
    for (const std::size_t choices :
         {sweep.params.size(), sweep.layouts.size(), sweep.threads.size(), selection.isas.size(),
          selection.devices.size(), selection.ranks.size()})
      product *= std::max(1.0, static_cast<double>(choices));
    count += product;
  }
  return count;
}

}  // namespace

Expansion expand_cases(const Catalog& catalog, const std::vector<VariantInfo>& variants,
                       const Selection& selection, Purpose purpose, const Planner& planner) {
  std::vector<const SuiteInfo*> suites;
  for (const VariantInfo& variant : variants) {
    const SuiteInfo* suite = catalog.find_suite(variant.algorithm());
    if (!contains(suites, suite)) suites.push_back(suite);
  }
  require_known_settings(suites, selection);

  Expansion expansion;
  for (const SuiteInfo* suite : suites) {
    SuiteExpander expander(*suite, variants, selection, planner);
    const auto sweeps =
        apply_overrides(*suite, preset_sweeps(*suite, selection.preset, purpose), selection);
    require_few_enough(count_combinations(sweeps, selection));
    for (const Sweep& sweep : sweeps) expander.add(sweep);
    if (sweeps.empty() && !selection.types.empty()) {
      std::vector<std::string_view> names;
      std::transform(suite->types.begin(), suite->types.end(), std::back_inserter(names),
                     type_name);
      expander.refusals.insert(fmt::format("it has only {}", fmt::join(names, ", ")));
    }
    for (const std::string& refusal : expander.refusals) {
      expansion.notices.push_back(fmt::format("{}{} left out: {}", suite->name,
                                              expander.cases.empty() ? " is" : " has cases",
                                              refusal));
    }
    std::move(expander.cases.begin(), expander.cases.end(), std::back_inserter(expansion.cases));
  }
  require_values_used(catalog, selection, expansion);
  expansion.cases = sweep_knobs(expansion.cases, variants, selection.knobs);

  std::set<std::string> noticed;
  for (const Case& each : expansion.cases) {
    const std::string conversion = each.image ? describe_conversion(*each.image, each.shape) : "";
    const std::string notice =
        fmt::format("{} for {}: {}", each.dataset, each.algorithm, conversion);
    if (!conversion.empty() && noticed.insert(notice).second) expansion.notices.push_back(notice);
  }
  return expansion;
}

}  // namespace pixbench
