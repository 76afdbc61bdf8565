// Interprets a median network that is built at run time (see networks/program.h). Each thread runs
// the program on one tile after another. All threads of a warp execute the same step, and their
// slots are interleaved in memory, so there is no divergence and every slot access is coalesced.

#include <utility>

#include "variants/median/cuda_keys.h"
#include "variants/median/cuda_methods.h"
#include "variants/median/cuda_networks.h"
#include "variants/median/networks/program.h"

namespace pixbench::cuda {
namespace {

constexpr int block_threads = 128;
constexpr int blocks_per_multiprocessor = 4;
constexpr std::int64_t most_scratch_bytes = 240'000'000;
constexpr int row_shift = 16;

struct Key {
  unsigned bits;

  friend __device__ Key min(Key a, Key b) { return b.bits < a.bits ? b : a; }
  friend __device__ Key max(Key a, Key b) { return b.bits < a.bits ? a : b; }
};

struct DeviceProgram {
  const unsigned* words;
  /// The number of words that encode steps. The slots of the medians are listed after them.
  int step_words;
  int slots;
};

/// One thread's tile.
struct Workplace {
  const KeyReader& input;
  int left, top, plane;
  Key* slots;
};

template <int Kind>
inline constexpr networks::StepKind kind_at = networks::step_kinds[Kind];

template <int Kind, int Inputs = kind_at<Kind>.inputs(), int Outputs = kind_at<Kind>.outputs(),
          bool ReadsPixels = kind_at<Kind>.action == networks::Action::sort_pixels>
__device__ __forceinline__ const unsigned* run_step(const unsigned* words, const Workplace& place) {
  Key inputs[Inputs];
#pragma unroll
  for (int i = 0; i < Inputs; ++i) {
    const auto word = static_cast<int>(__ldg(words + i));
    if constexpr (ReadsPixels) {
      inputs[i] = {place.input.nearest(place.left + word % (1 << row_shift),
                                       place.top + (word >> row_shift), place.plane)};
    } else {
      inputs[i] = place.slots[word];
    }
  }
  run_network(
      networks::RunStep<Kind>(), [&](int i) { return inputs[i]; },
      [&](int i, Key value) { place.slots[__ldg(words + Inputs + i)] = value; });
  return words + Inputs + Outputs;
}

/// Dispatches on `kind` by binary search in [First, End), and runs `count` steps of that kind.
template <int First, int End>
__device__ __forceinline__ const unsigned* run_steps(int kind, unsigned count,
                                                     const unsigned* words,
                                                     const Workplace& place) {
  if constexpr (End - First == 1) {
#pragma unroll 1
    for (; count > 0; --count) words = run_step<First>(words, place);
    return words;
  } else {
    constexpr int middle = (First + End) / 2;
    return kind < middle ? run_steps<First, middle>(kind, count, words, place)
                         : run_steps<middle, End>(kind, count, words, place);
  }
}

constexpr int kind_count = networks::step_kinds.size();

/// Here `tiling.blocks` counts tiles, each of which is handled by one thread and not by a block.
__global__ void __launch_bounds__(block_threads)
    interpret(KeyReader input, KeyWriter output, Tiling tiling, int radius, DeviceProgram program,
              Key* scratch) {
  Key* slots = scratch + std::int64_t{blockIdx.x} * program.slots * block_threads + threadIdx.x;
  slots[std::ptrdiff_t{networks::infinity_slot} * block_threads] = {~0U};
  const unsigned* medians = program.words + program.step_words;
  for (std::int64_t tile = std::int64_t{blockIdx.x} * block_threads + threadIdx.x;
       tile < tiling.blocks; tile += std::int64_t{gridDim.x} * block_threads) {
    const auto x = static_cast<int>(tile % tiling.across) * tiling.width;
    const auto y = static_cast<int>(tile / tiling.across % tiling.down) * tiling.height;
    const Workplace place{input, x - radius, y - radius,
                          static_cast<int>(tile / tiling.across / tiling.down), slots};
    for (const unsigned* words = program.words; words != medians;)
      words = run_steps<0, kind_count>(static_cast<int>(__ldg(words)), __ldg(words + 1), words + 2,
                                       place);
    for (int i = 0; i < tiling.width * tiling.height; ++i)
      output.put(x + i % tiling.width, y + i / tiling.width, place.plane,
                 slots[__ldg(medians + i)].bits);
  }
}

const Registration registration = cuda::register_variant(
    median_suite(), {.name = "interpreted_network",
                     .idea = "A program of sorts and merges that fit the registers, built for the "
                             "radius and run on one tile in each thread.",
                     .prepare = prepare_interpreted_network});

}  // namespace

Prepared prepare_interpreted_network(const Shapes& shapes, const MedianParams& params,
                                     Context& context) {
  if (params.radius > networks::largest_program_radius)
    return Decline{"its program is too long past radius " +
                   std::to_string(networks::largest_program_radius)};
  const networks::Program program =
      networks::make_program(params.radius, networks::tile_for(params.radius));
  const auto place_of_slot = [](int slot) { return slot * block_threads; };
  std::vector<unsigned> words =
      program.encode([](int x, int y) { return y << row_shift | x; }, place_of_slot);
  const auto step_words = static_cast<int>(words.size());
  std::transform(program.medians.begin(), program.medians.end(), std::back_inserter(words),
                 place_of_slot);

  const Tiling tiling(shapes.inputs[0], program.tile.width, program.tile.height);
  const std::int64_t block_keys = std::int64_t{program.slots} * block_threads;
  const std::int64_t block_bytes = block_keys * std::int64_t{sizeof(Key)};
  const std::int64_t blocks = std::min(
      {ceil_div(tiling.blocks, block_threads), most_scratch_bytes / block_bytes,
       std::int64_t{blocks_per_multiprocessor} * device_attribute(cudaDevAttrMultiProcessorCount)});
  context.set_counter("min_max_per_pixel", program.operations_per_pixel());
  context.set_counter("program_steps", static_cast<double>(program.steps.size()));
  context.set_counter("scratch_bytes", static_cast<double>(blocks * block_bytes));
  return [tiling, blocks, step_words, radius = params.radius, slots = program.slots,
          uploaded = upload(words, context), scratch = allocate<Key>(blocks * block_keys)](
             Inputs inputs, Outputs outputs, Context& on) {
    launch(on, {blocks, dim3(block_threads)}, interpret, KeyReader(inputs[0]),
           KeyWriter(outputs[0]), tiling, radius, DeviceProgram{uploaded.get(), step_words, slots},
           scratch.get());
  };
}

}  // namespace pixbench::cuda
