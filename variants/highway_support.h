#pragma once

// What Highway variants share. It picks Highway's targets, and so must come before Highway's own
// headers.

#include "generated/highway_targets.h"

#if defined(PIXBENCH_WORST_HIGHWAY_TARGET)
#define PIXBENCH_TARGET_BIT(isa_name, target, unused) | HWY_##target
#define HWY_TARGETS_WANTED (0 PIXBENCH_HIGHWAY_TARGETS(PIXBENCH_TARGET_BIT, ))
// Highway always compiles its baseline, so that must be one of the wanted targets.
#define HWY_BASELINE_TARGETS PIXBENCH_WORST_HIGHWAY_TARGET
#define HWY_DISABLE_PCLMUL_AES 1
#define HWY_DISABLED_TARGETS (~(HWY_TARGETS_WANTED))
#else
// This is the compiler's own NEON, whose name differs between Highway's versions. SVE is turned off
// because the size of its vectors is not known at compile time.
#define HWY_COMPILE_ONLY_STATIC 1
#define HWY_TARGETS_WANTED HWY_STATIC_TARGET
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#endif

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <boost/align/aligned_allocator.hpp>
#include <hwy/targets.h>

#include <pixbench/variant.h>

#if defined(PIXBENCH_WORST_HIGHWAY_TARGET)
#define PIXBENCH_IF_ISA(isa_name, target, function) \
  if (isa == #isa_name) return &N_##target::function;
#define PIXBENCH_FOR_ISA(context, function)                          \
  ([&](std::string_view isa) {                                       \
    PIXBENCH_HIGHWAY_TARGETS(PIXBENCH_IF_ISA, function)              \
    throw Unavailable("it is not compiled for " + std::string(isa)); \
  }((context).isa()))
#else
#define PIXBENCH_FOR_ISA(context, function) \
  (static_cast<void>(context), HWY_STATIC_DISPATCH(function))
#endif

namespace pixbench {

/// Gives a variant the instruction sets that Highway is compiled for.
template <class Params>
Variant<Params> on_highway(Variant<Params> variant) {
  register_library("highway", PIXBENCH_HIGHWAY_VERSION);

  variant.isas = {PIXBENCH_HIGHWAY_ISAS};
  variant.prepare = [prepare = variant.prepare](const Shapes& shapes, const Params& params,
                                                Context& context) {
    // Asking the CPU is slow in a virtual machine.
    static const bool is_supported = (hwy::SupportedTargets() & HWY_TARGETS_WANTED) != 0;
    if (!is_supported) throw Unavailable("this CPU is too old for Highway's vectors");
    return prepare(shapes, params, context);
  };
  return variant;
}

template <class Params>
Registration register_highway_variant(const Suite<Params>& suite, Variant<Params> variant) {
  variant.name = "highway/" + variant.name;
  return register_variant(suite, on_highway(std::move(variant)));
}

template <class T>
using AlignedVector = std::vector<T, boost::alignment::aligned_allocator<T, 64>>;

template <class... Vectors>
std::int64_t bytes_of(const Vectors&... vectors) {
  return ((std::ssize(vectors) * std::int64_t{sizeof(typename Vectors::value_type)}) + ...);
}

constexpr std::int64_t ceil_div(std::int64_t value, std::int64_t step) {
  return (value + step - 1) / step;
}
constexpr std::int64_t round_up(std::int64_t value, std::int64_t step) {
  return ceil_div(value, step) * step;
}

struct Block {
  std::int64_t x, y, plane;
  /// Less than the full size at the right and at the bottom.
  int width, height;
};

/// Cuts all planes of an image into blocks, which are numbered row by row.
struct Blocks {
  Shape image;
  int width, height;

  /// Of equal sizes as far as may be: at most the largest, and then rounded up to the steps.
  static Blocks even(const Shape& image, Size largest, Size step = {1, 1}) {
    const auto side = [](std::int64_t whole, std::int64_t most, std::int64_t multiple) {
      return static_cast<int>(round_up(ceil_div(whole, ceil_div(whole, most)), multiple));
    };
    return {image, side(image.width, largest.width, step.width),
            side(image.height, largest.height, step.height)};
  }

  [[nodiscard]] std::int64_t across() const { return ceil_div(image.width, width); }
  [[nodiscard]] std::int64_t down() const { return ceil_div(image.height, height); }
  [[nodiscard]] std::int64_t count() const { return across() * down() * image.planes; }

  [[nodiscard]] Block operator[](std::int64_t index) const {
    const std::int64_t x = index % across() * width;
    const std::int64_t y = index / across() % down() * height;
    return {x, y, index / across() / down(),
            static_cast<int>(std::min<std::int64_t>(width, image.width - x)),
            static_cast<int>(std::min<std::int64_t>(height, image.height - y))};
  }
};

/// Calls `work(own, block)` for every block. No two calls at once get the same one of `scratches`.
template <class Scratch, class Work>
void each_block(const Blocks& blocks, std::vector<Scratch>& scratches, Context& context,
                const Work& work) {
  std::atomic<std::int64_t> next = 0;
  context.parallel_for(std::min(std::ssize(scratches), blocks.count()),
                       [&](std::int64_t own, int /*thread*/) {
                         for (std::int64_t index = next++; index < blocks.count(); index = next++)
                           work(scratches[own], blocks[index]);
                       });
}

/// A kernel in which each thread has a copy of `filter`, with its scratch memory, and calls
/// `filter(input, output, block)`. Fewer threads work if their copies would pass 240 MB.
template <class Filter>
Kernel block_by_block(const Blocks& blocks, const Filter& filter, Context& context) {
  constexpr std::int64_t most_bytes = 240'000'000;
  const std::int64_t copies =
      std::clamp<std::int64_t>(most_bytes / (filter.scratch_bytes() + 1), 1,
                               std::min<std::int64_t>(context.threads(), blocks.count()));
  context.set_counter("scratch_bytes", static_cast<double>(copies * filter.scratch_bytes()));
  return [blocks, filters = std::make_shared<std::vector<Filter>>(copies, filter)](
             Inputs inputs, Outputs outputs, Context& on) {
    each_block(blocks, *filters, on,
               [&](Filter& own, const Block& block) { own(inputs[0], outputs[0], block); });
  };
}

/// Calls `work(begin, end, thread)` on runs that cover [0, count). Long runs keep memory streams
/// going, and a few for each thread even out their speeds. `bytes` is all that the work moves.
template <class Work>
void in_runs(std::int64_t count, std::int64_t bytes, Context& context, const Work& work) {
  // Less is done before another thread has started on it.
  constexpr std::int64_t least_run_bytes = 128 << 10;
  const std::int64_t threads = context.threads();
  std::int64_t runs = std::min({count, bytes / least_run_bytes, threads == 1 ? 1 : 4 * threads});
  if (runs <= 1) return work(0, count, 0);
  if (runs > threads) runs -= runs % threads;
  context.parallel_for(runs, [&](std::int64_t run, int thread) {
    work(count * run / runs, count * (run + 1) / runs, thread);
  });
}

inline constexpr std::int64_t cache_line_bytes = 64;

/// Asks for the line `ahead_bytes` past `place`, into the second-level cache. It need not be
/// mapped.
[[gnu::always_inline]] inline void prefetch_far(const void* place, std::int64_t ahead_bytes = 0) {
  __builtin_prefetch(
      reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(place) + ahead_bytes), 0, 2);
}

/// The same, into the first-level cache. GCC drops calls to either that it has not yet inlined.
[[gnu::always_inline]] inline void prefetch_near(const void* place, std::int64_t ahead_bytes) {
  __builtin_prefetch(
      reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(place) + ahead_bytes));
}

/// Asks for a block's pixels a few cache lines at a time, so that they arrive during other work.
class Prefetcher {
 public:
  Prefetcher() = default;
  Prefetcher(const ConstView& image, const Block& block, int planes = 1)
      : first_(image.raw_row(block.y, block.plane) + block.x * pixel_bytes(image.type)),
        row_bytes_(block.width * pixel_bytes(image.type)),
        row_step_(image.row_stride * pixel_bytes(image.type)),
        plane_step_(image.plane_stride * pixel_bytes(image.type) - block.height * row_step_),
        height_(block.height),
        rows_left_(block.height),
        planes_left_(planes) {}

  void advance(int lines) {
    if (planes_left_ == 0) return;
    for (int line = 0; line < lines; ++line, done_ += cache_line_bytes)
      prefetch_far(first_, row_ + done_);
    if (done_ < row_bytes_) return;
    done_ = 0;
    row_ += row_step_;
    if (--rows_left_ > 0) return;
    row_ += plane_step_;
    rows_left_ = height_;
    --planes_left_;
  }

 private:
  const std::byte* first_ = nullptr;
  std::int64_t row_bytes_ = 0, row_step_ = 0, plane_step_ = 0, row_ = 0, done_ = 0;
  int height_ = 0, rows_left_ = 0, planes_left_ = 0;
};

/// Copies `count` pixels from `x` on. Outside the image the nearest repeats.
template <class T>
void copy_extended_row(const ConstView& image, std::int64_t x, std::int64_t y, std::int64_t plane,
                       std::int64_t count, T* to) {
  const T* row = image.row<T>(std::clamp<std::int64_t>(y, 0, image.height - 1), plane);
  const std::int64_t before = std::clamp<std::int64_t>(-x, 0, count);
  const std::int64_t inside = std::clamp<std::int64_t>(image.width - x - before, 0, count - before);
  std::fill_n(to, before, row[0]);
  if (inside > 0) std::copy_n(row + x + before, inside, to + before);
  std::fill(to + before + inside, to + count, row[image.width - 1]);
}

/// The same pixels: in place if they lie inside the image, or else copied to `spare`.
template <class T>
const T* extended_row(const ConstView& image, std::int64_t x, std::int64_t y, std::int64_t plane,
                      std::int64_t count, T* spare) {
  if (x >= 0 && x + count <= image.width)
    return image.row<T>(std::clamp<std::int64_t>(y, 0, image.height - 1), plane) + x;
  copy_extended_row(image, x, y, plane, count, spare);
  return spare;
}

}  // namespace pixbench
