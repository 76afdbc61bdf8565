#pragma once

// What Highway variants share. It comes before Highway's own headers, since it picks their targets.

#if defined(__x86_64__)
// So `baseline` is SSE4.2 here: Highway has no vectors for plain SSE2.
#define HWY_WANT_SSE4 1
#define HWY_DISABLE_PCLMUL_AES 1
#define HWY_TARGETS_WANTED (HWY_SSE4 | HWY_AVX2 | HWY_AVX3)
#else
#define HWY_TARGETS_WANTED HWY_NEON
#endif
#define HWY_DISABLED_TARGETS (~(HWY_TARGETS_WANTED))

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <boost/align/aligned_allocator.hpp>
#include <hwy/targets.h>

#include <pixbench/variant.h>

#if defined(__x86_64__)
#define PIXBENCH_FOR_ISA(context, function)       \
  ((context).isa() == "avx512" ? N_AVX3::function \
   : (context).isa() == "avx2" ? N_AVX2::function \
                               : N_SSE4::function)
#else
#define PIXBENCH_FOR_ISA(context, function) N_NEON::function
#endif

namespace pixbench {

template <class Params>
Registration register_highway_variant(const Suite<Params>& suite, Variant<Params> variant) {
  register_library("highway", PIXBENCH_HIGHWAY_VERSION);
  variant.name = "highway/" + variant.name;
#if defined(__x86_64__)
  variant.isas = {"avx512", "avx2", "baseline"};
#else
  variant.isas = {"baseline"};
#endif
  variant.prepare = [prepare = variant.prepare](const Shapes& shapes, const Params& params,
                                                Context& context) {
    if ((hwy::SupportedTargets() & HWY_TARGETS_WANTED) == 0)
      throw Unavailable("this CPU is too old for Highway's vectors");
    return prepare(shapes, params, context);
  };
  return register_variant(suite, variant);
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
    std::atomic<std::int64_t> next = 0;
    on.parallel_for(std::ssize(*filters), [&](std::int64_t own, int /*thread*/) {
      for (std::int64_t index = next++; index < blocks.count(); index = next++)
        (*filters)[own](inputs[0], outputs[0], blocks[index]);
    });
  };
}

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

}  // namespace pixbench
