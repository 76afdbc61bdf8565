#include "variants/local_laplacian/cuda_pyramid.h"

namespace pixbench::cuda {
namespace {

constexpr int side = 16;

/// Level 0 of the stack of remapped pyramids. It is too large to store, so each value is computed
/// from gray and the table index.
struct BaseStack {
  Level<float> gray;
  Level<int> index;
  const float* table;
  int levels;
  float beta;

  __device__ float operator()(int x, int y, int k) const {
    return beta * gray(x, y) + table[index(x, y) * levels + k];
  }
};

/// Calls `visit(x, y)` for this thread's place in the level, if it has one.
template <class Visit>
__device__ void at_own_place(const Level<float>& level, const Tiling& tiling, Visit visit) {
  const Tiling::Corner corner = tiling.corner();
  const int x = corner.x + thread_x() - 2;
  const int y = corner.y + thread_y() - 2;
  if (x <= level.last_x && y <= level.last_y) visit(x, y);
}

__global__ void make_gray(Planes<const std::uint16_t> input, Tones tones, BaseStack base,
                          Tiling tiling) {
  at_own_place(base.gray, tiling, [&](int x, int y) {
    const Tones::Pixel pixel = tones.read(input, x, y);
    base.gray(x, y) = pixel.gray;
    base.index(x, y) = pixel.index;
  });
}

template <class Fine>
__global__ void downsample(Fine fine, Level<float> coarse, int layers, Tiling tiling) {
  at_own_place(coarse, tiling, [&](int x, int y) {
    for (int k = 0; k < layers; ++k)
      coarse(x, y, k) = down([&](int i, int j) { return fine(i, j, k); }, x, y);
  });
}

/// At the coarsest level, `coarser_stack` and `coarser` have null values and contribute zero.
template <class Stack>
__global__ void collapse(Tones tones, Level<float> intensity, Stack stack,
                         Level<float> coarser_stack, Level<float> coarser, Level<float> collapsed,
                         Tiling tiling) {
  at_own_place(collapsed, tiling, [&](int x, int y) {
    const auto upsampled = [&](const Level<float>& level, int k) {
      return level.values == nullptr ? 0.0F
                                     : up([&](int i, int j) { return level(i, j, k); }, x, y);
    };
    collapsed(x, y) = tones.blend(intensity(x, y), [&](int k) {
      return stack(x, y, k) - upsampled(coarser_stack, k);
    }) + upsampled(coarser, 0);
  });
}

__global__ void recolour(Planes<const std::uint16_t> input, Planes<std::uint16_t> output,
                         Tones tones, Level<float> filtered, Tiling tiling) {
  at_own_place(filtered, tiling, [&](int x, int y) {
    if (x >= 0 && y >= 0) Tones::write(output, x, y, tones.read(input, x, y), filtered(x, y));
  });
}

class StageByStage {
 public:
  StageByStage(const Shape& image, const LocalLaplacianParams& params, const Context& context)
      : params_(params), table_(upload(remap_table(params, params.levels), context)) {
    for (int j = 0; j < params.pyramid; ++j) {
      intensity_[j] = store_.add<float>(image, j, 1);
      collapsed_[j] = store_.add<float>(image, j, 1);
      if (j > 0) stack_[j] = store_.add<float>(image, j, params.levels);
    }
    base_ = {intensity_[0], store_.add<int>(image, 0, 1), table_.get(), params.levels,
             static_cast<float>(params.beta)};
  }

  void operator()(Inputs inputs, Outputs outputs, Context& context) const {
    const Planes<const std::uint16_t> input(inputs[0]);
    const Tones tones(params_);
    const auto over_level = [&](int j, auto kernel, const auto&... arguments) {
      const Tiling tiling(intensity_[j].shape(), side, side);
      launch(context, {tiling.blocks, dim3(side, side)}, kernel, arguments..., tiling);
    };
    over_level(0, make_gray, input, tones, base_);
    for (int j = 1; j < params_.pyramid; ++j) {
      over_level(j, downsample<Level<float>>, intensity_[j - 1], intensity_[j], 1);
      if (j == 1) over_level(j, downsample<BaseStack>, base_, stack_[j], params_.levels);
      if (j > 1) over_level(j, downsample<Level<float>>, stack_[j - 1], stack_[j], params_.levels);
    }
    for (int j = params_.pyramid - 1; j > 0; --j) {
      over_level(j, collapse<Level<float>>, tones, intensity_[j], stack_[j], stack_[j + 1],
                 collapsed_[j + 1], collapsed_[j]);
    }
    over_level(0, collapse<BaseStack>, tones, intensity_[0], base_, stack_[1], collapsed_[1],
               collapsed_[0]);
    over_level(0, recolour, input, Planes<std::uint16_t>(outputs[0]), tones, collapsed_[0]);
  }

 private:
  LocalLaplacianParams params_;
  std::shared_ptr<float> table_;
  LevelStore store_;
  BaseStack base_{};
  Level<float> intensity_[most_pyramid_levels + 1]{};
  Level<float> stack_[most_pyramid_levels + 1]{};
  Level<float> collapsed_[most_pyramid_levels + 1]{};
};

Prepared prepare(const Shapes& shapes, const LocalLaplacianParams& params, Context& context) {
  return StageByStage(shapes.inputs[0], params, context);
}

const Registration registration = cuda::register_variant(
    local_laplacian_suite(),
    {.name = "stage_by_stage",
     .idea = "One launch for each stage of each pyramid level, through device memory.",
     .role = Role::baseline,
     .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
