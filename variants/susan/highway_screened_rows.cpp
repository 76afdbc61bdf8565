// Few pixels respond, and a cheap test proves that most do not: if enough neighbours lie within a
// small difference, their weights alone reach the threshold. Only a vector with a pixel that fails
// the test looks up its weights, and only one with a response is compared with its neighbours.

#include <array>
#include <cstring>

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
        responds_(3 * pitch_ / lanes),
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
      const bool has_corners = y > 1 && y < input.height && find_corners(y - 1);
      write(response_row(y - 1), outputs[0].row<uint16_t>(y - 1, plane));
      write(corners_.data(), outputs[1].row<uint8_t>(y - 1, plane));
      if (has_corners) std::fill(corners_.begin(), corners_.end(), 0);
    }
    if (streams_) hwy::FlushStream();
  }

 private:
  uint8_t* pixel_row(int64_t y) {
    return &pixels_[(y + disc_.reach) % (2 * disc_.reach + 1) * pitch_ + margin];
  }
  uint16_t* response_row(int64_t y) { return &responses_[y % 3 * pitch_ + margin]; }
  /// Each vector of a row has a flag that says whether any of its responses may be above 0.
  uint8_t* flags_of(int64_t y) { return &responds_[y % 3 * pitch_ / lanes]; }

  void copy_row(const ConstView& input, int64_t y, int64_t plane) {
    copy_extended_row(input, -margin, y, plane, pitch_, pixel_row(y) - margin);
  }

  template <class T>
  void write(const T* from, T* to) const {
    if (streams_) return stream_bytes(from, to, width_ * sizeof(T));
    std::copy_n(from, width_, to);
  }

  void respond(int64_t y, const uint8_t* next_input) {
    for (std::size_t k = 0; k < places_.size(); ++k)
      places_[k] = pixel_row(y + disc_.neighbours[k].j) + disc_.neighbours[k].i;
    const uint8_t* const centres = pixel_row(y);
    uint16_t* const responses = response_row(y);
    uint8_t* const flags = flags_of(y);
    const std::span<const uint8_t* const> places = places_;
    const int close = disc_.close, enough = disc_.enough;
    for (int64_t x = 0, width = width_; x < width; x += lanes) {
      prefetch_far(next_input, x);
      const Bytes centre = hn::Load(byte_tag, centres + x);
      const bool may_respond = !has_enough_close(places, x, centre, close, enough);
      if (may_respond) {
        sum_weights(x, centre, responses + x);
      } else if (flags[x / lanes] != 0) {
        std::fill_n(responses + x, lanes, 0);
      }
      flags[x / lanes] = may_respond ? 1 : 0;
    }
  }

  static HWY_INLINE bool has_enough_close(std::span<const uint8_t* const> places, int64_t x,
                                          Bytes centre, int close, int enough) {
    // After these shifts, one signed comparison tests both ends of the range. A disc is symmetric,
    // so its neighbours come in fours.
    const Bytes sign = hn::Set(byte_tag, 128), distance = hn::Set(byte_tag, close);
    const Bytes lowest = hn::SaturatedSub(centre, distance);
    const Bytes shift = hn::Xor(lowest, sign);
    const auto limit =
        hn::BitCast(signed_tag, hn::Xor(hn::SaturatedAdd(centre, distance) - lowest, sign));
    const auto far = [&](std::size_t k) {
      return hn::VecFromMask(
          signed_tag, hn::BitCast(signed_tag, hn::LoadU(byte_tag, places[k] + x) - shift) > limit);
    };
    auto misses = hn::Zero(signed_tag);
    for (std::size_t k = 0; k < places.size();) {
      misses = misses - ((far(k) + far(k + 1)) + (far(k + 2) + far(k + 3)));
      k += 4;
      if (const int spare = static_cast<int>(k) - enough;
          spare >= 0 &&
          hn::AllTrue(byte_tag, hn::SaturatedSub(hn::BitCast(byte_tag, misses),
                                                 hn::Set(byte_tag, spare)) == hn::Zero(byte_tag)))
        return true;
    }
    return false;
  }

  HWY_NOINLINE void sum_weights(int64_t x, Bytes centre, uint16_t* to) const {
    const Bytes full_until = hn::Set(byte_tag, disc_.full_until),
                last_step = hn::Set(byte_tag, disc_.last_step);
    const int tables = disc_.last_step / 16 + 1;
    // The sums of pairs wrap, which subtracting the odd pixels' share undoes.
    Words pairs = hn::Zero(word_tag), odd = pairs;
    for (const uint8_t* place : places_) {
      const Bytes other = hn::LoadU(byte_tag, place + x);
      const Bytes difference =
          hn::Or(hn::SaturatedSub(other, centre), hn::SaturatedSub(centre, other));
      const Bytes step = hn::Min(hn::SaturatedSub(difference, full_until), last_step);
      const Bytes index = hn::And(step, hn::Set(byte_tag, 15));
      Bytes weight = hn::TableLookupBytes(hn::LoadDup128(byte_tag, disc_.weights.data()), index);
      Bytes start = step - index;
      for (int64_t table = 1; table < tables; ++table) {
        start = start - hn::Set(byte_tag, 16);
        weight = hn::IfThenElse(
            start == hn::Zero(byte_tag),
            hn::TableLookupBytes(hn::LoadDup128(byte_tag, &disc_.weights[16 * table]), index),
            weight);
      }
      pairs = pairs + hn::BitCast(word_tag, weight);
      odd = odd + hn::ShiftRight<8>(hn::BitCast(word_tag, weight));
    }
    const Words threshold = hn::Set(word_tag, disc_.threshold);
    hn::StoreInterleaved2(hn::SaturatedSub(threshold, pairs - hn::ShiftLeft<8>(odd)),
                          hn::SaturatedSub(threshold, odd), word_tag, to);
  }

  /// Returns false if it has left `corners_` all zero.
  bool find_corners(int64_t y) {
    const uint8_t* const flags = flags_of(y);
    const uint16_t *above = response_row(y - 1), *middle = response_row(y),
                   *below = response_row(y + 1);
    const uint8_t* const end = flags + ceil_div(width_, lanes);
    bool has_any = false;
    for (const uint8_t* flag = flags;
         (flag = static_cast<const uint8_t*>(std::memchr(flag, 1, end - flag))) != nullptr;
         ++flag) {
      has_any = true;
      for (int64_t x = (flag - flags) * lanes; x < (flag - flags + 1) * lanes; x += lanes / 2) {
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
    return has_any;
  }

  Disc disc_;
  int64_t width_, pitch_;
  bool streams_;
  AlignedVector<uint8_t> pixels_, corners_;
  AlignedVector<uint16_t> responses_;
  std::vector<uint8_t> responds_;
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
