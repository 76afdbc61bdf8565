// A right angle that maps pixels onto pixels is a copy, a reversal or a transpose, of a view whose
// rows may run upwards. Any other rotation gathers its pixels, tile by tile.

#include "suites/rotate.h"
#include "variants/highway_support.h"
#include "variants/knob_trials.h"
#include "variants/stores.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/rotate/highway_gathered_tiles.cpp"
#include <hwy/foreach_target.h>

#include "variants/rotate/highway_tiles-inl.h"
#include "variants/transpose/highway_buffered_tiles-inl.h"
#include "variants/transpose/highway_whole_lines-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {
namespace {

using std::int64_t;

/// The part of the output that a right angle fills from the input. The rest is zero.
struct Overlap {
  struct Span {
    int64_t output, input, length;
  };
  /// The output's rows and columns, and the input's least coordinate along the matching axis.
  Span x, y;
};

/// The span of outputs in [0, `outputs`) for which `origin + direction * output` is in [0,
/// `inputs`).
Overlap::Span span_of(int64_t origin, int64_t direction, int64_t outputs, int64_t inputs) {
  const int64_t lowest = direction > 0 ? -origin : origin - inputs + 1;
  const int64_t begin = std::max<int64_t>(lowest, 0), end = std::min(lowest + inputs, outputs);
  return {begin, direction > 0 ? origin + begin : origin - (end - 1), end - begin};
}

template <class AnyView>
AnyView part_of(AnyView view, int64_t x, int64_t y, int64_t width, int64_t height,
                bool is_upside_down) {
  view.data = view.raw_row(is_upside_down ? y + height - 1 : y) + x * pixel_bytes(view.type);
  view.width = width;
  view.height = height;
  if (is_upside_down) view.row_stride = -view.row_stride;
  return view;
}

void clear_around(const View& output, const Overlap& overlap, Context& context) {
  if (overlap.x.length == output.width && overlap.y.length == output.height) return;
  const int64_t size = pixel_bytes(output.type), right = overlap.x.output + overlap.x.length;
  in_runs(output.height * output.planes, output.shape().bytes(), context,
          [&](int64_t begin, int64_t end, int /*thread*/) {
            for (int64_t index = begin; index < end; ++index) {
              const int64_t y = index % output.height;
              std::byte* row = output.raw_row(y, index / output.height);
              const bool has_pixels =
                  y >= overlap.y.output && y < overlap.y.output + overlap.y.length;
              std::memset(row, 0, has_pixels ? overlap.x.output * size : output.row_bytes());
              if (has_pixels) std::memset(row + right * size, 0, (output.width - right) * size);
            }
          });
}

/// Highway 1.0.3 cannot reverse bytes.
template <class V>
HWY_INLINE V reversed(V pixels) {
  const hn::ScalableTag<std::uint16_t> words;
  if constexpr (sizeof(hn::TFromV<V>) == 1) {
    const auto pairs = hn::Reverse(words, hn::BitCast(words, pixels));
    return hn::BitCast(hn::DFromV<V>(), hn::Or(hn::ShiftLeft<8>(pairs), hn::ShiftRight<8>(pairs)));
  } else {
    return hn::Reverse(hn::DFromV<V>(), pixels);
  }
}

template <class T>
void reverse_row(const T* from, int64_t width, T* to) {
  const hn::ScalableTag<T> tag;
  constexpr int64_t lanes = HWY_LANES(T);
  int64_t x = 0;
  for (; x + lanes <= width; x += lanes)
    hn::StoreU(reversed(hn::LoadU(tag, from + width - x - lanes)), tag, to + x);
  std::reverse_copy(from, from + width - x, to + x);
}

template <class T>
Kernel row_by_row(bool reverses) {
  return [reverses](Inputs inputs, Outputs outputs, Context& context) {
    const View& output = outputs[0];
    in_runs(output.height * output.planes, 2 * output.shape().bytes(), context,
            [&](int64_t begin, int64_t end, int /*thread*/) {
              for (int64_t index = begin; index < end; ++index) {
                const T* from = inputs[0].row<T>(index % output.height, index / output.height);
                T* to = output.row<T>(index % output.height, index / output.height);
                if (reverses) {
                  reverse_row(from, output.width, to);
                } else {
                  std::memcpy(to, from, output.row_bytes());
                }
              }
            });
  };
}

/// T is an unsigned integer as wide as a pixel.
template <class T>
Kernel right_angle(const Shape& input, const Rotation& rotation, const KnobValues& knobs,
                   Context& context) {
  const int64_t c = rotation.cosine / Rotation::one, s = rotation.sine / Rotation::one;
  const int64_t u = (rotation.origin.u + Rotation::one / 2) >> Rotation::fraction_bits;
  const int64_t v = (rotation.origin.v + Rotation::one / 2) >> Rotation::fraction_bits;
  const Shape& output = rotation.output;
  const Overlap overlap = s == 0 ? Overlap{span_of(u, c, output.width, input.width),
                                           span_of(v, c, output.height, input.height)}
                                 : Overlap{span_of(v, -s, output.width, input.height),
                                           span_of(u, s, output.height, input.width)};
  const Overlap::Span columns = s == 0 ? overlap.x : overlap.y,
                      rows = s == 0 ? overlap.y : overlap.x;
  const Shape part{input.type, columns.length, rows.length, input.planes};
  const Stores stores = stores_named(knobs.at("stores"));
  Kernel move = row_by_row<T>(c < 0);
  if (s != 0) {
    move = knobs.at("transpose") == "buffered_tiles" && has_a_line_each_way(part)
               ? buffered_transpose<T>(part, 0, stores, 128, 8, context)
               : whole_line_transpose<T>(part, 0, stores, 1024);
  }
  return [=](Inputs inputs, Outputs outputs, Context& on) {
    const ConstView from =
        part_of(inputs[0], columns.input, rows.input, columns.length, rows.length, c < 0 || s > 0);
    const View to = part_of(outputs[0], overlap.x.output, overlap.y.output, overlap.x.length,
                            overlap.y.length, s < 0);
    move({&from, 1}, {&to, 1}, on);
    clear_around(outputs[0], overlap, on);
  };
}

template <class T, bool Bilinear>
Kernel any_angle(const Rotation& rotation, const KnobValues& knobs, Context& context) {
  using Model = TileRotator<T, Bilinear, Gather::scalar>;
  // A block's source stays in the second-level cache from one row of tiles to the next.
  const Blocks blocks =
      Blocks::even(rotation.output, {1024, 256}, {Model::tile_width, Model::tile_height});
  return knobs.at("gather") == "scalar"
             ? block_by_block(blocks, Model(rotation), context)
             : block_by_block(blocks, TileRotator<T, Bilinear, Gather::instruction>(rotation),
                              context);
}

Kernel gathered_tiles(const Shapes& shapes, const RotateParams& params, Context& context) {
  const Rotation rotation(shapes.inputs[0], params);
  const bool is_nearest = params.method == "nearest";
  const auto is_whole = [](int64_t a, int64_t b) { return (a | b) % Rotation::one == 0; };
  const bool is_right_angle = is_whole(rotation.cosine, rotation.sine) &&
                              (is_nearest || is_whole(rotation.origin.u, rotation.origin.v));
  const auto make = [&](const KnobValues& knobs) {
    return with_sample_type(shapes.type, [&]<class T>(T) {
      if (is_right_angle)
        return right_angle<hwy::MakeUnsigned<T>>(shapes.inputs[0], rotation, knobs, context);
      return is_nearest ? any_angle<T, false>(rotation, knobs, context)
                        : any_angle<T, true>(rotation, knobs, context);
    });
  };
  KnobTrials trials(shapes, context,
                    {{"gather", "scalar"},
                     {"transpose", "whole_lines"},
                     {"stores", usual_stores(shapes, context)}},
                    make);
  return is_right_angle ? trials.choose({"stores", "transpose"}) : trials.choose({"gather"});
}

}  // namespace
}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixbench {

static const Registration registration = register_highway_variant(
    rotate_suite(),
    {.name = "gathered_tiles",
     .idea = "Tiles whose source fits the first-level cache, with 32-bit positions and no tests. "
             "Right angles are transposes.",
     .prepare = [](const Shapes& shapes, const RotateParams& params, Context& context) -> Prepared {
       return PIXBENCH_FOR_ISA(context, gathered_tiles)(shapes, params, context);
     },
     .knobs = {{"gather",
                {"scalar", "instruction"},
                "a load for each pixel, or the CPU's gather instruction"},
               {"transpose", {"whole_lines", "buffered_tiles"}, "the transpose for a right angle"},
               stores_knob(", for a right angle")}});

}  // namespace pixbench
#endif
