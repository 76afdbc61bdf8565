// Interprets a median network that is built at run time (see networks/program.h). A block is one
// warp, whose threads run the program on neighbouring tiles. They all execute the same step, on
// values in registers. Between steps the values are in slots, which are interleaved so that no
// step has a bank conflict. The strip's pixels lie behind the slots, and are read in the same
// way.
//
// If all that fits in shared memory, the program is in constant memory, and global memory is
// touched only for the images. For larger radii both are in global memory.

#include <utility>

#include "variants/median/cuda_keys.h"
#include "variants/median/cuda_methods.h"
#include "variants/median/cuda_networks.h"
#include "variants/median/networks/program.h"

namespace pixbench::cuda {
namespace {

constexpr int blocks_per_multiprocessor = 16;
constexpr std::int64_t most_scratch_bytes = 240'000'000;
constexpr int most_constant_words = 30'000;

/// A worker has one prepared variant at a time, so one array serves.
__constant__ std::uint16_t constant_program[most_constant_words];

struct OneKey {
  static constexpr int count = 1;
  unsigned bits;

  friend __device__ OneKey min(OneKey a, OneKey b) { return {b.bits < a.bits ? b.bits : a.bits}; }
  friend __device__ OneKey max(OneKey a, OneKey b) { return {b.bits < a.bits ? a.bits : b.bits}; }
};

/// The 16-bit keys of two tiles, one above the other.
struct TwoKeys {
  static constexpr int count = 2;
  unsigned bits;

  friend __device__ TwoKeys min(TwoKeys a, TwoKeys b) { return {__vminu2(a.bits, b.bits)}; }
  friend __device__ TwoKeys max(TwoKeys a, TwoKeys b) { return {__vmaxu2(a.bits, b.bits)}; }
};

/// Where a block keeps its values, in words.
struct BlockLayout {
  networks::Tile tile;
  int radius;
  int slots;

  /// A row of pixels is split into one part for each column of a tile.
  [[nodiscard]] __host__ __device__ int part_words() const {
    const int margin = ceil_div(2 * radius, tile.width);
    return warp_lanes +
           (margin > warp_lanes / tile.width ? margin : warp_lanes / tile.width % warp_lanes);
  }
  [[nodiscard]] __host__ __device__ int pixel(int x, int y) const {
    return slots * warp_lanes + (y * tile.width + x % tile.width) * part_words() + x / tile.width;
  }
  [[nodiscard]] __host__ __device__ int words() const { return pixel(0, tile.height + 2 * radius); }
};

struct OnChip {
  [[nodiscard]] __device__ static int word(int index) { return constant_program[index]; }
  [[nodiscard]] __device__ static unsigned* values() { return shared_memory<unsigned>(); }
};

struct InGlobalMemory {
  const unsigned* program;
  unsigned* scratch;
  int block_words;

  [[nodiscard]] __device__ int word(int index) const {
    return static_cast<int>(__ldg(program + index));
  }
  [[nodiscard]] __device__ unsigned* values() const {
    return scratch + std::int64_t{blockIdx.x} * block_words;
  }
};

template <int Kind>
inline constexpr networks::StepKind kind_at = networks::step_kinds[Kind];

/// `next` is the index of the step's first word. Returns that of the word after it.
template <class Key, int Kind, class Memory, int Inputs = kind_at<Kind>.inputs(),
          int Outputs = kind_at<Kind>.outputs()>
__device__ __forceinline__ int run_step(const Memory& memory, int next, unsigned* own) {
  Key inputs[Inputs];
#pragma unroll
  for (int i = 0; i < Inputs; ++i) inputs[i] = {own[memory.word(next + i)]};
  run_network(
      networks::RunStep<Kind>(), [&](int i) { return inputs[i]; },
      [&](int i, Key value) { own[memory.word(next + Inputs + i)] = value.bits; });
  return next + Inputs + Outputs;
}

/// Dispatches on `kind` by binary search in [First, End), and runs `count` steps of that kind.
template <class Key, int First, int End, class Memory>
__device__ __forceinline__ int run_steps(const Memory& memory, int kind, int count, int next,
                                         unsigned* own) {
  if constexpr (End - First == 1) {
#pragma unroll 1
    for (; count > 0; --count) next = run_step<Key, First>(memory, next, own);
    return next;
  } else {
    constexpr int middle = (First + End) / 2;
    return kind < middle ? run_steps<Key, First, middle>(memory, kind, count, next, own)
                         : run_steps<Key, middle, End>(memory, kind, count, next, own);
  }
}

constexpr int kind_count = networks::step_kinds.size();

/// The program has `step_words` words of steps, and then the slots of the medians. Here
/// `strips.blocks` may exceed the number of blocks.
template <class Key, class Memory>
__global__ void __launch_bounds__(warp_lanes)
    interpret(KeyReader input, KeyWriter output, Tiling strips, BlockLayout layout, int step_words,
              Memory memory) {
  const networks::Tile tile = layout.tile;
  unsigned* values = memory.values();
  unsigned* own = values + thread_x();
  own[std::ptrdiff_t{networks::infinity_slot} * warp_lanes] = ~0U;
  for (std::int64_t strip = blockIdx.x; strip < strips.blocks; strip += gridDim.x) {
    const Tiling::Corner corner = strips.corner_of(strip);
    const int width =
        min(strips.width, tile.width * ceil_div(input.width() - corner.x, tile.width));
    for (int x = thread_x(); x < width + 2 * layout.radius; x += warp_lanes) {
      const int place = layout.pixel(x, 0);
#pragma unroll 4
      for (int y = 0; y < tile.height + 2 * layout.radius; ++y) {
        const auto key = [&](int below) {
          return input.nearest(corner.x + x - layout.radius, corner.y + y + below - layout.radius,
                               corner.plane);
        };
        values[place + y * tile.width * layout.part_words()] =
            Key::count == 1 ? key(0) : key(0) | key(tile.height) << 16;
      }
    }
    __syncwarp();

    for (int next = 0; next != step_words && thread_x() * tile.width < width;)
      next = run_steps<Key, 0, kind_count>(memory, memory.word(next), memory.word(next + 1),
                                           next + 2, own);
    __syncwarp();

    // Neighbouring lanes write neighbouring pixels, most of which other lanes computed.
    for (int x = thread_x(); x < width; x += warp_lanes) {
      for (int y = 0; y < tile.height; ++y) {
        const unsigned keys =
            values[memory.word(step_words + y * tile.width + x % tile.width) + x / tile.width];
        output.put(corner.x + x, corner.y + y, corner.plane,
                   Key::count == 1 ? keys : keys & 0xffff);
        if (Key::count == 2)
          output.put(corner.x + x, corner.y + y + tile.height, corner.plane, keys >> 16);
      }
    }
    __syncwarp();
  }
}

template <class Key>
Kernel interpreter_of(const networks::Program& program, int radius, const Shape& image,
                      Context& context) {
  const BlockLayout layout{program.tile, radius, program.slots};
  const auto place_of_slot = [](int slot) { return slot * warp_lanes; };
  std::vector<unsigned> words =
      program.encode([&](int x, int y) { return layout.pixel(x, y); }, place_of_slot);
  const auto step_words = static_cast<int>(words.size());
  std::transform(program.medians.begin(), program.medians.end(), std::back_inserter(words),
                 place_of_slot);
  const Tiling strips(image, warp_lanes * program.tile.width, Key::count * program.tile.height);
  const std::size_t block_bytes = sizeof(unsigned) * layout.words();

  if (block_bytes <= portable_shared_bytes && words.size() <= most_constant_words) {
    const std::vector<std::uint16_t> narrow(words.begin(), words.end());
    check(cudaMemcpyToSymbolAsync(constant_program, narrow.data(),
                                  narrow.size() * sizeof(std::uint16_t), 0, cudaMemcpyHostToDevice,
                                  stream_of(context)),
          "uploading the program");
    check(cudaStreamSynchronize(stream_of(context)), "uploading the program");
    allow_shared_bytes(interpret<Key, OnChip>, block_bytes);
    context.set_counter("scratch_bytes", 0);
    return [=](Inputs inputs, Outputs outputs, Context& on) {
      launch(on, {strips.blocks, dim3(warp_lanes), block_bytes}, interpret<Key, OnChip>,
             KeyReader(inputs[0]), KeyWriter(outputs[0]), strips, layout, step_words, OnChip());
    };
  }

  const std::int64_t blocks = std::min(
      {strips.blocks, most_scratch_bytes / static_cast<std::int64_t>(block_bytes),
       std::int64_t{blocks_per_multiprocessor} * device_attribute(cudaDevAttrMultiProcessorCount)});
  const int block_words = warp_lanes * ceil_div(layout.words(), warp_lanes);
  context.set_counter("scratch_bytes", static_cast<double>(blocks * block_bytes));
  return [=, uploaded = upload(words, context), scratch = allocate<unsigned>(blocks * block_words)](
             Inputs inputs, Outputs outputs, Context& on) {
    launch(on, {blocks, dim3(warp_lanes)}, interpret<Key, InGlobalMemory>, KeyReader(inputs[0]),
           KeyWriter(outputs[0]), strips, layout, step_words,
           InGlobalMemory{uploaded.get(), scratch.get(), block_words});
  };
}

const Registration registration = cuda::register_variant(
    median_suite(),
    {.name = "interpreted_network",
     .idea = "A program of sorts and merges that fit the registers, built for the radius, with its "
             "slots in shared memory and two 16-bit keys in a word.",
     .prepare = prepare_interpreted_network});

}  // namespace

Prepared prepare_interpreted_network(const Shapes& shapes, const MedianParams& params,
                                     Context& context) {
  if (params.radius > networks::largest_program_radius)
    return Decline{"its program is too long past radius " +
                   std::to_string(networks::largest_program_radius)};
  const networks::Program program =
      networks::make_program(params.radius, networks::gpu_tile_for(params.radius));
  context.set_counter("min_max_per_pixel", program.operations_per_pixel());
  context.set_counter("program_steps", static_cast<double>(program.steps.size()));
  return (shapes.type == PixelType::f32
              ? interpreter_of<OneKey>
              : interpreter_of<TwoKeys>)(program, params.radius, shapes.inputs[0], context);
}

}  // namespace pixbench::cuda
