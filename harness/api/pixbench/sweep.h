#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <pixbench/parameter.h>
#include <pixbench/pixel_type.h>

namespace pixbench {

struct Size {
  std::int64_t width = 0;
  std::int64_t height = 0;
  /// 0 leaves the number to the algorithm, or to the image file.
  std::int64_t planes = 0;

  friend bool operator==(const Size&, const Size&) = default;
};

/// Where a view lies in its buffer, in pixels.
struct Layout {
  /// Added to the row stride.
  std::int64_t pad = 0;
  /// Moves the first pixel off its page boundary.
  std::int64_t offset = 0;

  friend bool operator==(const Layout&, const Layout&) = default;
};

/// As a thread count: the lesser of the affinity mask and the cgroup quota.
inline constexpr int all_threads = 0;

/// One case for every combination of these axes.
struct Sweep {
  /// Empty means every type of the suite.
  std::vector<PixelType> types{};
  std::vector<Size> sizes{};
  /// Parameters that are not named keep their defaults.
  std::vector<ParamValues> params{ParamValues{}};
  std::vector<std::string> datasets{"scene"};
  std::vector<int> threads{all_threads};
  std::vector<Layout> layouts{Layout{}};
  /// Only for variants that run as a job of ranks. For those, `all_threads` here means one each.
  std::vector<int> ranks{2};
};

struct Presets {
  std::vector<Sweep> quick{};
  std::vector<Sweep> standard{};
  std::vector<Sweep> full{};
};

/// The usual presets: 1920x1080; 3840x2160 on one thread and on all; and sizes from 256x256 to
/// 7680x4320. `standard` and `full` sweep `params` and `datasets`; `quick` takes the first of each.
Presets usual_presets(const std::vector<ParamValues>& params = {ParamValues{}},
                      const std::vector<std::string>& datasets = {"scene"});

}  // namespace pixbench
