#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <pixbench/sweep.h>

#include "datasets/image_pixels.h"
#include "harness/cases/catalog.h"
#include "harness/model/execution.h"
#include "harness/model/tuning.h"

namespace pixbench {

/// This environment variable names the folder to which workers write the source that they generate.
inline constexpr const char* source_folder_variable = "PIXBENCH_SOURCE_FOLDER";

enum class Preset { quick, standard, full, gpu };

/// The selection flags. An empty axis is left to the preset.
struct Selection {
  std::vector<std::string> filters;
  std::vector<std::string> excluded;
  std::vector<std::string> required;
  Preset preset = Preset::quick;
  std::uint64_t seed = 1;
  std::vector<PixelType> types;
  std::vector<Size> sizes;
  /// Names and values stay as text, because how to parse a value depends on the algorithm.
  std::vector<std::pair<std::string, std::string>> settings;
  std::vector<std::string> datasets;
  std::vector<std::shared_ptr<const ImageFile>> images;
  std::vector<int> threads;
  std::vector<std::string> isas;
  std::vector<int> devices;
  std::vector<int> ranks;
  /// The words of the command that starts a job. Empty means `mpirun`.
  std::vector<std::string> launcher;
  std::optional<std::int64_t> pad;
  std::optional<std::int64_t> offset;
  std::optional<CacheState> cache;
  /// Each case is repeated for each of these.
  std::vector<KnobValues> knobs;
  std::vector<Tuning> tunings;

  /// A GPU's L2 cache can hold most images whole, so device samples start cold by default.
  [[nodiscard]] CacheState cache_for(const VariantInfo& variant) const {
    return cache.value_or(variant.device.empty() ? CacheState::warm : CacheState::cold);
  }
};

enum class Purpose { listing, checking, timing, gating, applying, counting };

constexpr bool is_timed(Purpose purpose) {
  return purpose == Purpose::timing || purpose == Purpose::gating;
}

/// Throws `InputError`, with the nearest names, for a filter that matches nothing.
void require_matches(const std::vector<std::string>& filters, const Catalog& catalog);

/// Returns the variants that the filters pick, in the catalog's order. Throws `InputError`, with
/// the nearest names, for a filter that matches nothing.
std::vector<VariantInfo> select_variants(const Catalog& catalog, const Selection& selection,
                                         Purpose purpose);

/// Returns the filter with the backend `cuda` changed to `cuda-emulated`, whose variants have the
/// same sources.
std::string emulated_filter(const std::string& filter);

/// Whether `--require` turns this outcome into a failure.
bool breaks_requirement(const Selection& selection, const std::string& variant,
                        const Outcome& outcome);

}  // namespace pixbench
