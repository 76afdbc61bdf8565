// Few pixels respond, and a cheap test proves that most do not: if enough neighbours lie within a
// small difference, their weights alone reach the threshold. Only a vector with a pixel that fails
// the test looks up its weights, and only one with a response is compared with its neighbours.

#include <array>

#include "suites/susan.h"
#include "variants/highway_support.h"
#include "variants/stores.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/susan/highway_screened_rows.cpp"
#include <hwy/foreach_target.h>

#include "variants/highway_pixels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {
namespace {

using std::int64_t;

using std::uint16_t;
using std::uint8_t;

constexpr hn::ScalableTag<uint8_t> byte_tag;
constexpr hn::ScalableTag<std::int8_t> signed_tag;
constexpr hn::ScalableTag<uint16_t> word_tag;
using Bytes = hn::Vec<hn::ScalableTag<uint8_t>>;
using Words = hn::Vec<hn::ScalableTag<uint16_t>>;
constexpr int64_t lanes = HWY_LANES(uint8_t);
/// This is the margin on each side of a row in scratch memory.
constexpr int64_t margin = cache_line_bytes;

struct Offset {
  int i, j;
};

/// What follows from the parameters.
struct Disc {
  int reach;
  /// A pixel's neighbours must weigh this much for it not to respond.
  int threshold;
  /// These are the nearest first, without the pixel itself.
  std::vector<Offset> neighbours;
  /// Differences up to this have the full weight, and from `last_step` more they have none.
  int full_until = 0, last_step = 0;
  /// The weights from `full_until` on.
  alignas(16) std::array<uint8_t, 256> weights{};
  /// A pixel does not respond if `enough` neighbours differ by `close` or less.
  int close = 0, enough;

  explicit Disc(const SusanParams& params)
      : reach(params.radius - 1), threshold(255 * (params.g - 1)) {
    const auto squared = [](Offset at) { return at.i * at.i + at.j * at.j; };
    for (int j = -reach; j <= reach; ++j) {
      for (int i = -reach; i <= reach; ++i) {
        if ((i != 0 || j != 0) && squared({i, j}) < params.radius * params.radius)
          neighbours.push_back({i, j});
      }
    }
    std::stable_sort(neighbours.begin(), neighbours.end(),
                     [&](Offset a, Offset b) { return squared(a) < squared(b); });
    const auto all = susan_weights(params.t);
    const auto last_of_at_least = [&](int weight) {
      return static_cast<int>(
                 std::count_if(all.begin(), all.end(), [&](int each) { return each >= weight; })) -
             1;
    };
    full_until = last_of_at_least(255);
    last_step = std::min(last_of_at_least(1) + 1, 255) - full_until;
    std::copy(all.begin() + full_until, all.end(), weights.begin());
    close = std::min(last_of_at_least(230), 126);
    enough = static_cast<int>(ceil_div(threshold, all[close]));
  }
};

class SusanRows {
 public:
  SusanRows(const SusanParams& params, int64_t width, bool streams)
      : disc_(params),
        width_(width),
        pitch_(round_up(width, margin) + 2 * margin),
        streams_(streams),
        pixels_((2 * disc_.reach + 1) * pitch_),
        corners_(pitch_),
        responses_(3 * pitch_),
        doubtful_(pitch_ / lanes),
        places_(disc_.neighbours.size()) {}

  HWY_FLATTEN void operator()(const ConstView& input, Outputs outputs, int64_t top, int64_t end,
                              int64_t plane) {
    const int64_t first = std::max<int64_t>(top - 1, 0);
    for (int64_t y = first - disc_.reach; y < first + disc_.reach; ++y) copy_row(input, y, plane);
    for (int64_t y = first; y <= end; ++y) {
      if (y < input.height) {
        copy_row(input, y + disc_.reach, plane);
        respond(y, input.row<uint8_t>(std::min(y + disc_.reach + 1, input.height - 1), plane));
      }
      if (y <= top) continue;
      // On the border a pixel is its own neighbour, and so is no corner.
      if (y > 1 && y < input.height) find_corners(y - 1);
      write(response_row(y - 1), outputs[0].row<uint16_t>(y - 1, plane));
      write(corners_.data(), outputs[1].row<uint8_t>(y - 1, plane));
      for (const int x : responding_in(y - 1))
        hn::Store(hn::Zero(byte_tag), byte_tag, &corners_[x]);
    }
    if (streams_) hwy::FlushStream();
  }

 private:
  uint8_t* pixel_row(int64_t y) {
    return &pixels_[(y + disc_.reach) % (2 * disc_.reach + 1) * pitch_ + margin];
  }
  uint16_t* response_row(int64_t y) { return &responses_[y % 3 * pitch_ + margin]; }
  std::vector<int>& responding_in(int64_t y) { return responding_[y % 3]; }

  void copy_row(const ConstView& input, int64_t y, int64_t plane) {
    copy_extended_row(input, -margin, y, plane, pitch_, pixel_row(y) - margin);
  }

  template <class T>
  void write(const T* from, T* to) const {
    if (streams_) return stream_bytes(from, to, width_ * sizeof(T));
    std::copy_n(from, width_, to);
  }

  /// Each stage keeps a list of the vectors that are still in doubt, so that no branch depends on
  /// the pixels.
  void respond(int64_t y, const uint8_t* next_input) {
    for (std::size_t k = 0; k < places_.size(); ++k)
      places_[k] = pixel_row(y + disc_.neighbours[k].j) + disc_.neighbours[k].i;
    const uint8_t* const centres = pixel_row(y);
    uint16_t* const responses = response_row(y);
    for (const int x : responding_in(y)) {
      for (int64_t i = 0; i < lanes; i += lanes / 2)
        hn::Store(hn::Zero(word_tag), word_tag, responses + x + i);
    }
    const auto all = static_cast<int>(places_.size());
    const int nearest = std::min(all, static_cast<int>(round_up(disc_.enough + 1, 4)));
    int* const list = doubtful_.data();
    const auto every_vector = [&](int64_t index) {
      prefetch_far(next_input, index * lanes);
      return static_cast<int>(index * lanes);
    };
    const auto listed = [&](int64_t index) { return list[index]; };
    int64_t count = nearest == 12
                        ? screen<12>(centres, 12, ceil_div(width_, lanes), every_vector)
                        : screen<0>(centres, nearest, ceil_div(width_, lanes), every_vector);
    if (nearest < all) count = screen<0>(centres, all, count, listed);
    count = disc_.last_step / 16 == 2 ? sum_weights<3>(centres, count, responses)
                                      : sum_weights<0>(centres, count, responses);
    responding_in(y).assign(list, list + count);
  }

  /// Lists those of `count` vectors in which a pixel has too few close ones among its nearest
  /// `neighbours`, and returns their number. `Fixed` is the same number, or 0.
  template <int Fixed, class StartOf>
  HWY_NOINLINE HWY_FLATTEN int64_t screen(const uint8_t* centres, int neighbours, int64_t count,
                                          StartOf start_of) {
    const uint8_t* const* __restrict const places = places_.data();
    int* const list = doubtful_.data();
    const Bytes sign = hn::Set(byte_tag, 128), close = hn::Set(byte_tag, disc_.close);
    const Bytes spare = hn::Set(byte_tag, std::max(neighbours - disc_.enough, 0));
    const bool can_pass = neighbours >= disc_.enough;
    int64_t kept = 0;
    for (int64_t index = 0; index < count; ++index) {
      const int x = start_of(index);
      // After these shifts, one signed comparison tests both ends of the range.
      const Bytes centre = hn::Load(byte_tag, centres + x);
      const Bytes lowest = hn::SaturatedSub(centre, close);
      const Bytes shift = hn::Xor(lowest, sign);
      const auto limit = hn::BitCast(signed_tag, hn::SaturatedAdd(centre, close) - shift);
      const auto far = [&](int k) {
        return hn::VecFromMask(
            signed_tag,
            hn::BitCast(signed_tag, hn::LoadU(byte_tag, places[k] + x) - shift) > limit);
      };
      auto misses = hn::Zero(signed_tag);
      // A disc is symmetric, so its neighbours come in fours.
#pragma GCC unroll 3
      for (int k = 0; k < (Fixed > 0 ? Fixed : neighbours); k += 4)
        misses = misses - ((far(k) + far(k + 1)) + (far(k + 2) + far(k + 3)));
      const bool passes = hn::AllTrue(
          byte_tag, hn::SaturatedSub(hn::BitCast(byte_tag, misses), spare) == hn::Zero(byte_tag));
      list[kept] = x;
      kept += static_cast<int>(!passes) | static_cast<int>(!can_pass);
    }
    return kept;
  }

  /// Computes the responses of the listed vectors, keeps those with any above 0, and returns their
  /// number. The weights are in tables of 16, of which there are `Fixed` if that is not 0.
  template <int Fixed>
  HWY_NOINLINE HWY_FLATTEN int64_t sum_weights(const uint8_t* centres, int64_t count,
                                               uint16_t* __restrict responses) {
    const Bytes full_until = hn::Set(byte_tag, disc_.full_until),
                last_step = hn::Set(byte_tag, disc_.last_step);
    const Words threshold = hn::Set(word_tag, disc_.threshold);
    const int tables = Fixed > 0 ? Fixed : disc_.last_step / 16 + 1;
    int64_t kept = 0;
    for (int64_t index = 0; index < count; ++index) {
      const int x = doubtful_[index];
      const Bytes centre = hn::Load(byte_tag, centres + x);
      const Bytes above = hn::SaturatedAdd(centre, full_until),
                  below = hn::SaturatedSub(centre, full_until);
      // The sums of pairs wrap, which subtracting the odd pixels' share undoes.
      Words pairs = hn::Zero(word_tag), odd = pairs;
      for (const uint8_t* place : places_) {
        const Bytes other = hn::LoadU(byte_tag, place + x);
        const Bytes step = hn::Min(
            hn::Or(hn::SaturatedSub(other, above), hn::SaturatedSub(below, other)), last_step);
        const Bytes low = hn::And(step, hn::Set(byte_tag, 15)), high = hn::Xor(step, low);
        const auto look_up = [&](int table) {
          return hn::TableLookupBytes(
              hn::LoadDup128(byte_tag, &disc_.weights[std::size_t{16} * table]), low);
        };
        Bytes weight = look_up(0);
#pragma GCC unroll 2
        for (int table = 1; table < tables; ++table)
          weight = hn::IfThenElse(high == hn::Set(byte_tag, 16 * table), look_up(table), weight);
        pairs = pairs + hn::BitCast(word_tag, weight);
        odd = odd + hn::ShiftRight<8>(hn::BitCast(word_tag, weight));
      }
      const Words at_even = hn::SaturatedSub(threshold, pairs - hn::ShiftLeft<8>(odd)),
                  at_odd = hn::SaturatedSub(threshold, odd);
      hn::StoreInterleaved2(at_even, at_odd, word_tag, responses + x);
      doubtful_[kept] = x;
      kept += hn::AllTrue(word_tag, hn::Or(at_even, at_odd) == hn::Zero(word_tag)) ? 0 : 1;
    }
    return kept;
  }

  void find_corners(int64_t y) {
    const uint16_t *above = response_row(y - 1), *middle = response_row(y),
                   *below = response_row(y + 1);
    for (const int first : responding_in(y)) {
      for (int64_t x = first; x < first + lanes; x += lanes / 2) {
        const auto at = [&](const uint16_t* row, int i) {
          return hn::LoadU(word_tag, row + x + i);
        };
        const auto three = [&](const uint16_t* row) {
          return hn::Max(hn::Max(at(row, -1), at(row, 0)), at(row, 1));
        };
        const Words others =
            hn::Max(hn::Max(three(above), three(below)), hn::Max(at(middle, -1), at(middle, 1)));
        const Words is_corner =
            hn::Min(hn::SaturatedSub(at(middle, 0), others), hn::Set(word_tag, 1));
        const hn::Half<hn::ScalableTag<uint8_t>> half;
        hn::Store(hn::DemoteTo(half, hn::BitCast(hn::ScalableTag<std::int16_t>(), is_corner)), half,
                  &corners_[x]);
      }
    }
    corners_[0] = corners_[width_ - 1] = 0;
  }

  Disc disc_;
  int64_t width_, pitch_;
  bool streams_;
  AlignedVector<uint8_t> pixels_, corners_;
  AlignedVector<uint16_t> responses_;
  /// These list vectors by their first pixel. Each row of `responses_` is 0 outside its list.
  std::array<std::vector<int>, 3> responding_;
  std::vector<int> doubtful_;
  /// The start of each neighbour's row, for the row in hand.
  std::vector<const uint8_t*> places_;
};

Kernel screened_rows(const Shapes& shapes, const SusanParams& params, Context& context) {
  const SusanRows model(params, shapes.inputs[0].width,
                        wants_streaming(shapes.outputs[0], context));
  return [rows = std::make_shared<std::vector<SusanRows>>(context.threads(), model)](
             Inputs inputs, Outputs outputs, Context& on) {
    const int64_t height = inputs[0].height;
    in_runs(height * inputs[0].planes, 4 * inputs[0].shape().bytes(), on,
            [&](int64_t begin, int64_t end, int thread) {
              for (int64_t plane = begin / height; plane * height < end; ++plane)
                (*rows)[thread](inputs[0], outputs, std::max<int64_t>(begin - plane * height, 0),
                                std::min(end - plane * height, height), plane);
            });
  };
}

}  // namespace
}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixbench {

static const Registration registration = register_highway_variant(
    susan_suite(),
    {.name = "screened_rows",
     .idea = "A count of close neighbours rules out most pixels, and byte shuffles look up the "
             "weights of the others.",
     .prepare = [](const Shapes& shapes, const SusanParams& params, Context& context) -> Prepared {
       return PIXBENCH_FOR_ISA(context, screened_rows)(shapes, params, context);
     },
     .knobs = {streaming_knob()}});

}  // namespace pixbench
#endif
