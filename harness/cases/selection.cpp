#include "harness/cases/selection.h"

#include <algorithm>
#include <functional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/text.h"
#include "harness/cases/names.h"

namespace pixbench {
namespace {

/// Returns valid filters of the same form as `filter`, to suggest in an error.
std::vector<std::string> filters_like(const std::string& filter, const Catalog& catalog) {
  const auto depth = std::count(filter.begin(), filter.end(), '/');
  std::vector<std::string> valid;
  for (const VariantInfo& variant : catalog.variants) {
    const std::size_t first = variant.name.find('/');
    const std::size_t last = variant.name.rfind('/');
    const std::string any_algorithm = "*" + variant.name.substr(first, last - first) + "/*";
    if (depth == 0) {
      valid.push_back(variant.algorithm());
      if (any_algorithm.find("/" + filter + "/") != std::string::npos)
        valid.push_back(any_algorithm);
      if (variant.name.ends_with("/" + filter)) valid.push_back(variant.name);
    } else if (filter.starts_with('*')) {
      valid.push_back(any_algorithm);
    } else {
      valid.push_back(depth == 1 ? variant.name.substr(0, last) : variant.name);
    }
  }
  return valid;
}

/// Returns true if a quick run times the variant only on request. OpenCL would spend the run's
/// whole time budget on compiling, and MPI on starting jobs.
bool is_left_out_of_quick_runs(const VariantInfo& variant) {
  return variant.role == Role::baseline || variant.device == "opencl" || variant.distributed;
}

/// Returns true for a peer whose library is missing, if `--require` matches it without naming its
/// backend. Such a requirement is about what is installed, and a new peer must not break it.
bool is_required_by_accident(const VariantInfo& variant, const Selection& selection) {
  if (variant.role != Role::peer || variant.unavailable.empty() || !variant.device.empty())
    return false;
  const auto names_backend = [&](const std::string& filter) {
    return matches_filter(filter, variant.name) &&
           has_component(filter, split_at(variant.name, '/').at(1));
  };
  return matches_any(selection.required, variant.name) &&
         std::none_of(selection.required.begin(), selection.required.end(), names_backend) &&
         std::none_of(selection.filters.begin(), selection.filters.end(), names_backend);
}

}  // namespace

void require_matches(const std::vector<std::string>& filters, const Catalog& catalog) {
  for (const std::string& filter : filters) {
    const auto matches = [&](const VariantInfo& variant) {
      return matches_filter(filter, variant.name);
    };
    if (std::none_of(catalog.variants.begin(), catalog.variants.end(), matches)) {
      throw unknown_name("algorithm or variant", filter, filters_like(filter, catalog));
    }
  }
}

std::vector<VariantInfo> select_variants(const Catalog& catalog, const Selection& selection,
                                         Purpose purpose) {
  if (purpose == Purpose::counting && std::all_of(catalog.variants.begin(), catalog.variants.end(),
                                                  std::mem_fn(&VariantInfo::timed)))
    throw InputError(
        "no worker has emulated CUDA variants to count. For pixbench's own, run scripts/build. "
        "For yours, give --worker a folder that 'pixbench build --emulate' made");
  require_matches(selection.filters, catalog);
  require_matches(selection.excluded, catalog);
  require_matches(selection.required, catalog);
  const bool quick_timing = is_timed(purpose) && selection.preset == Preset::quick;
  const bool gating = purpose == Purpose::gating;
  const auto is_wanted = [&](const VariantInfo& variant) {
    if (gating && variant.role == Role::reference) return false;
    if (purpose == Purpose::counting && variant.timed) return false;
    if (!selection.filters.empty()) return matches_any(selection.filters, variant.name);
    if (selection.preset == Preset::gpu && variant.device.empty()) return false;
    if (variant.distributed && !selection.ranks.empty()) return true;
    if (quick_timing && is_left_out_of_quick_runs(variant)) return false;
    return !gating || variant.role != Role::peer;
  };
  std::vector<VariantInfo> selected;
  for (const VariantInfo& variant : catalog.variants) {
    if (is_wanted(variant) && !matches_any(selection.excluded, variant.name) &&
        !is_required_by_accident(variant, selection))
      selected.push_back(variant);
  }
  if (selected.empty()) {
    if (purpose == Purpose::counting)
      throw InputError("no selected variant runs on the CUDA emulator, so none can be counted");
    throw InputError(
        gating ? "no variant is left to gate: references never are, and peers only under a filter"
               : "no variant is left to select");
  }
  const auto any_selected = [&](auto test) {
    return std::any_of(selected.begin(), selected.end(), test);
  };
  // Emulated variants cannot be timed. Keep them only if nothing else is selected, so that the run
  // can say why it timed nothing.
  if (is_timed(purpose) && any_selected(std::mem_fn(&VariantInfo::timed))) {
    std::erase_if(selected, std::not_fn(std::mem_fn(&VariantInfo::timed)));
  }
  for (const std::string& filter : selection.required) {
    if (!any_selected(
            [&](const VariantInfo& variant) { return matches_filter(filter, variant.name); })) {
      throw InputError("--require " + filter + " matches none of the selected variants");
    }
  }
  if (!selection.devices.empty() &&
      !any_selected([](const VariantInfo& variant) { return !variant.device.empty(); })) {
    throw InputError("no selected variant runs on a device, so --device has nothing to choose");
  }
  if ((!selection.ranks.empty() || !selection.launcher.empty()) &&
      !any_selected(std::mem_fn(&VariantInfo::distributed)))
    throw InputError(
        "no selected variant runs as an MPI job, which --ranks and --launcher are for");
  return selected;
}

std::string emulated_filter(const std::string& filter) {
  std::vector<std::string> parts = split_at(filter, '/');
  if (parts.size() < 2 || normalised_name(parts[1]) != "cuda") return filter;
  parts[1] = "cuda-emulated";
  return fmt::format("{}", fmt::join(parts, "/"));
}

bool breaks_requirement(const Selection& selection, const std::string& variant,
                        const Outcome& outcome) {
  return outcome.status == Status::skipped && !outcome.declined &&
         matches_any(selection.required, variant);
}

}  // namespace pixbench
