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
  /// If this is 0, the algorithm or the image file decides the number of planes.
  std::int64_t planes = 0;

  friend bool operator==(const Size&, const Size&) = default;
};

/// How a view is placed in its buffer. Both members count pixels.
struct Layout {
  /// The padding that is added to the row stride.
  std::int64_t pad = 0;
  /// The distance of the first pixel from a page boundary.
  std::int64_t offset = 0;

  friend bool operator==(const Layout&, const Layout&) = default;
};

/// A thread count that means all usable CPUs: the smaller of the affinity mask's size and the
/// cgroup quota.
inline constexpr int all_threads = 0;

/// A set of cases, with one for every combination of the values in these lists.
struct Sweep {
  /// An empty list means every pixel type of the suite.
  std::vector<PixelType> types{};
  std::vector<Size> sizes{};
  /// Parameters that are not named keep their defaults.
  std::vector<ParamValues> params{ParamValues{}};
  std::vector<std::string> datasets{"scene"};
  std::vector<int> threads{all_threads};
  std::vector<Layout> layouts{Layout{}};
  /// The numbers of MPI ranks, which apply only to MPI variants. For those variants, `all_threads`
  /// in `threads` means one thread per rank.
  std::vector<int> ranks{2};
};

struct Presets {
  std::vector<Sweep> quick{};
  std::vector<Sweep> standard{};
  std::vector<Sweep> full{};
  /// Cases that take a large GPU much longer than a launch. If this is empty, `standard` is used.
  std::vector<Sweep> gpu{};
};

/// Returns the default presets. `quick` is 1920x1080, `standard` is 3840x2160 on one thread and on
/// all, and `full` has sizes from 256x256 to 7680x4320. `standard` and `full` use all of `params`
/// and `datasets`, and `quick` uses only the first of each. `gpu` is 7680x4320, with all of
/// `params`.
Presets usual_presets(const std::vector<ParamValues>& params = {ParamValues{}},
                      const std::vector<std::string>& datasets = {"scene"});

}  // namespace pixbench
