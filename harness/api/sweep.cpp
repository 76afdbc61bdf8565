#include <pixbench/sweep.h>

namespace pixbench {

Presets usual_presets(const std::vector<ParamValues>& params,
                      const std::vector<std::string>& datasets) {
  const Size hd{1920, 1080};
  const Size uhd{3840, 2160};
  const std::vector<int> one_and_all{1, all_threads};
  return {
      .quick = {{.sizes = {hd}, .params = {params.front()}, .datasets = {datasets.front()}}},
      .standard =
          {{.sizes = {uhd}, .params = params, .datasets = datasets, .threads = one_and_all}},
      .full = {{.sizes = {{256, 256}, {1024, 1024}, hd, uhd, {7680, 4320}},
                .params = params,
                .datasets = datasets,
                .threads = one_and_all}},
      .gpu = {{.sizes = {{7680, 4320}}, .params = params, .datasets = {datasets.front()}}},
  };
}

}  // namespace pixbench
