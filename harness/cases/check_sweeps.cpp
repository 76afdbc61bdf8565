#include "harness/cases/check_sweeps.h"

#include <algorithm>

namespace pixbench {
namespace {

std::vector<Size> tiny_sizes() {
  std::vector<Size> sizes;
  for (const int side : {1, 2, 3}) {
    for (const int other : {1, 2, 3, 37, 130}) {
      sizes.push_back({side, other});
      sizes.push_back({other, side});
    }
  }
  return sizes;
}

/// Returns sizes at, just under and just over each vector width and tile size, on one axis and on
/// both. It also includes some prime sizes.
std::vector<Size> tail_sizes() {
  std::vector<Size> sizes{{13, 7}, {97, 53}, {251, 127}, {521, 67}, {67, 521}, {1031, 19}};
  for (const int size : {4, 8, 16, 32, 64, 128, 256}) {
    for (const int side : {size - 1, size, size + 1}) {
      sizes.push_back({side, 9});
      sizes.push_back({11, side});
      if (size <= 128) sizes.push_back({side, side});
    }
  }
  return sizes;
}

}  // namespace

std::vector<Sweep> check_sweeps(const SuiteInfo& suite, Preset preset) {
  const std::vector<ParamValues>& params = suite.checks.params;
  const std::vector<std::string> noise{"noise"};
  const std::vector<Layout> views{{.pad = 1},
                                  {.offset = 1},
                                  {.pad = 13, .offset = 3},
                                  // This pad is large enough to put a guard page between rows.
                                  {.pad = 8192}};
  const auto on_noise = [&](std::vector<Size> sizes) {
    return Sweep{.sizes = std::move(sizes), .params = params, .datasets = noise};
  };
  const auto with_first_params = [&](std::vector<Size> sizes) {
    return Sweep{.sizes = std::move(sizes), .params = {params.front()}};
  };

  std::vector<Sweep> sweeps{
      on_noise(tiny_sizes()),
      on_noise(tail_sizes()),
      on_noise({{1, 5, 2}, {19, 11, 3}, {130, 67, 2}}),
      {.sizes = {{1, 3}, {33, 17}, {259, 70}, {35, 9, 3}},
       .params = params,
       .datasets = noise,
       .layouts = views},
      {.sizes = {{5, 3}, {263, 251}}, .params = params, .datasets = noise, .threads = {1, 3, 7}},
      {.sizes = {{67, 45}, {256, 256}},
       .params = params,
       .datasets = {"scene", "flat", "ramp", "extremes", "every_value", "specials", "denormals",
                    "infinities", "nans"}},
      // Row offsets here exceed 2^31 and 2^32. Only the pages that hold pixels take memory.
      {.sizes = {{131, 18}}, .params = params, .datasets = noise, .layouts = {{.pad = 1 << 28}}},
      // These have sides that overflow 16 bits, or enough pixels to reach large-image code paths.
      with_first_params({{66001, 2}, {2, 66001}}),
      {.sizes = {{2053, 1031}}, .params = params},
  };
  const std::vector<std::string>& allowed = suite.checks.datasets;
  for (Sweep& sweep : sweeps) {
    std::erase_if(sweep.datasets, [&](const std::string& dataset) {
      return !allowed.empty() &&
             std::find(allowed.begin(), allowed.end(), dataset) == allowed.end();
    });
  }
  sweeps.insert(sweeps.end(), suite.checks.extra.begin(), suite.checks.extra.end());
  if (preset != Preset::quick)
    sweeps.push_back({.sizes = {{3840, 2160}, {4099, 4093}}, .params = params});
  if (preset == Preset::full) {
    // The first two sizes need more than 65,535 GPU blocks of 16 pixels along one axis.
    sweeps.push_back(with_first_params({{4, 1048561}, {1048561, 4}, {7680, 4320}}));
    sweeps.insert(sweeps.end(), suite.checks.huge.begin(), suite.checks.huge.end());
  }
  return sweeps;
}

}  // namespace pixbench
