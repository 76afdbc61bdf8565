// Interprets a median network that is built at run time (see networks/program.h). Each lane runs
// the program on its own tile, and neighbouring lanes have neighbouring tiles. Input rows are first
// deinterleaved into phases, one for each value of x modulo the tile width. One unaligned load then
// fetches the same pixel of every lane's tile.

#include <limits>

#include "variants/median/highway_methods.h"
#include "variants/median/networks/program.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/median/highway_interpreted_network.cpp"
#include <hwy/foreach_target.h>

#include "variants/median/highway_keys-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {
namespace {

using Word = std::uint32_t;

/// Runs a sequence of steps of one kind. `words` points to their count. Returns a pointer past the
/// last step.
template <class Key, int Kind>
HWY_FLATTEN const Word* run_steps(const Word* words, const Key* pixels, Key* slots) {
  constexpr networks::StepKind kind = networks::step_kinds[Kind];
  const hn::ScalableTag<Key> tag;
  using V = hn::Vec<decltype(tag)>;
  const Key* source = kind.action == networks::Action::sort_pixels ? pixels : slots;
  Word count = *words++;
  do {
    V inputs[kind.inputs()];
    for (int i = 0; i < kind.inputs(); ++i) inputs[i] = hn::LoadU(tag, source + words[i]);
    words += kind.inputs();
    run_network(
        networks::RunStep<Kind>(), [&](int i) { return inputs[i]; },
        [&](int i, V value) { hn::Store(value, tag, slots + words[i]); });
    words += kind.outputs();
  } while (--count != 0);
  return words;
}

template <class Key, int... Kinds>
void interpret(const std::vector<Word>& program, const Key* pixels, Key* slots,
               std::integer_sequence<int, Kinds...> /*kinds*/) {
  static constexpr std::array table{&run_steps<Key, Kinds>...};
  const Word* end = program.data() + program.size();
  for (const Word* words = program.data(); words != end;)
    words = table[*words](words + 1, pixels, slots);
}

/// Moves the even elements to the first half and the odd ones to the second. Applying this n times
/// gives 2^n phases.
template <class Key>
void unzip(const Key* from, std::int64_t count, Key* to) {
  const hn::ScalableTag<Key> tag;
  const auto lanes = static_cast<std::int64_t>(hn::Lanes(tag));
  for (std::int64_t i = 0; i < count / 2; i += lanes) {
    const auto low = hn::Load(tag, from + 2 * i);
    const auto high = hn::Load(tag, from + 2 * i + lanes);
    hn::Store(hn::ConcatEven(tag, high, low), tag, to + i);
    hn::Store(hn::ConcatOdd(tag, high, low), tag, to + count / 2 + i);
  }
}

template <class Key>
void zip(const Key* from, std::int64_t count, Key* to) {
  const hn::ScalableTag<Key> tag;
  for (std::int64_t i = 0; i < count / 2; i += hn::Lanes(tag))
    hn::StoreInterleaved2(hn::Load(tag, from + i), hn::Load(tag, from + count / 2 + i), tag,
                          to + 2 * i);
}

template <class T>
class Interpreter {
 public:
  static constexpr std::int64_t lanes = HWY_LANES(T);

  Interpreter(const networks::Program& program, int radius, const Blocks& blocks)
      : tile_(program.tile),
        radius_(radius),
        width_(blocks.width),
        pitch_(round_up(width_ + std::int64_t{2} * radius,
                        std::max<std::int64_t>(2 * lanes, tile_.width))),
        medians_(program.medians),
        row_(pitch_),
        spare_(2 * pitch_),
        phases_(pitch_ * (blocks.height + 2 * radius)),
        slots_(program.slots * lanes),
        finished_(width_ * tile_.height) {
    std::fill_n(&slots_[networks::infinity_slot * lanes], lanes, std::numeric_limits<Key>::max());
    words_ = std::make_shared<const std::vector<Word>>(program.encode(
        [this](int x, int y) {
          return y * pitch_ + x % tile_.width * (pitch_ / tile_.width) + x / tile_.width;
        },
        [](int slot) { return slot * lanes; }));
  }

  [[nodiscard]] std::int64_t scratch_bytes() const {
    return bytes_of(row_, spare_, phases_, slots_, finished_);
  }

  void operator()(const ConstView& input, const View& output, const Block& block) {
    const hn::ScalableTag<Key> tag;
    const std::int64_t phase_width = width_ / tile_.width;
    for (int y = 0, loaded = 0; y < block.height; y += tile_.height) {
      for (; loaded < y + tile_.height + 2 * radius_; ++loaded)
        deinterleave_row(input, block, loaded);
      for (std::int64_t first = 0; first * tile_.width < block.width; first += lanes) {
        interpret(*words_, &phases_[y * pitch_ + first], slots_.data(),
                  std::make_integer_sequence<int, networks::step_kinds.size()>());
        for (std::int64_t i = 0; i < std::ssize(medians_); ++i)
          hn::Store(hn::Load(tag, &slots_[medians_[i] * lanes]), tag,
                    &finished_[i * phase_width + first]);
      }
      for (int j = 0; j < std::min(tile_.height, block.height - y); ++j)
        interleave_row(&finished_[j * width_],
                       output.row<T>(block.y + y + j, block.plane) + block.x, block.width);
    }
  }

 private:
  using Key = KeyOf<T>;

  void deinterleave_row(const ConstView& input, const Block& block, int y) {
    copy_extended_row(input, block.x - radius_, block.y + y - radius_, block.plane, pitch_,
                      row_.data());
    Key* last = &phases_[y * pitch_];
    const auto place_for = [&](int phases, int turn) {
      return phases == tile_.width ? last : &spare_[turn % 2 * pitch_];
    };
    for (std::int64_t i = 0; i < pitch_; i += lanes)
      hn::Store(load_keys<Key>(&row_[i]), hn::ScalableTag<Key>(), place_for(1, 0) + i);
    for (int phases = 1, turn = 0; phases < tile_.width; phases *= 2, ++turn)
      unzip(place_for(phases, turn), pitch_, place_for(2 * phases, turn + 1));
  }

  void interleave_row(const Key* keys, T* pixels, int count) {
    for (int phases = tile_.width, turn = 0; phases > 1; phases /= 2, ++turn) {
      Key* to = &spare_[turn % 2 * pitch_];
      zip(std::exchange(keys, to), width_, to);
    }
    for (std::int64_t i = 0; i < count; i += lanes)
      hn::Store(pixels_from<T>(hn::Load(hn::ScalableTag<Key>(), keys + i)), hn::ScalableTag<T>(),
                &row_[i]);
    std::copy_n(row_.data(), count, pixels);
  }

  networks::Tile tile_;
  int radius_;
  std::int64_t width_;
  std::int64_t pitch_;
  networks::List medians_;
  std::shared_ptr<const std::vector<Word>> words_;
  AlignedVector<T> row_;
  AlignedVector<Key> spare_;
  AlignedVector<Key> phases_;
  AlignedVector<Key> slots_;
  /// The medians of one row of tiles, still deinterleaved into phases.
  AlignedVector<Key> finished_;
};

template <class T>
Kernel kernel_for(const Shape& image, const networks::Program& program, int radius,
                  Context& context) {
  const Size step{Interpreter<T>::lanes * program.tile.width, program.tile.height};
  const Blocks blocks =
      Blocks::even(image, {std::max<std::int64_t>(step.width, 768 / sizeof(T)), 144}, step);
  return block_by_block(blocks, Interpreter<T>(program, radius, blocks), context);
}

Kernel interpreted_network(const Shape& image, const networks::Program& program, int radius,
                           Context& context) {
  return with_sample_type(
      image.type, [&]<class T>(T) { return kernel_for<T>(image, program, radius, context); });
}

}  // namespace
}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixbench {

Prepared prepare_interpreted_network(const Shapes& shapes, const MedianParams& params,
                                     Context& context) {
  if (params.radius > networks::largest_program_radius)
    return Decline{"its program is too long past radius " +
                   std::to_string(networks::largest_program_radius)};
  const networks::Program program =
      networks::make_program(params.radius, networks::tile_for(params.radius));
  context.set_counter("min_max_per_pixel", program.operations_per_pixel());
  context.set_counter("program_steps", static_cast<double>(program.steps.size()));
  return PIXBENCH_FOR_ISA(context, interpreted_network)(shapes.inputs[0], program, params.radius,
                                                        context);
}

static const Registration registration = register_highway_variant(
    median_suite(), {.name = "interpreted_network",
                     .idea = "A program of sorts and merges that fit the registers, built for the "
                             "radius and run on one tile in each lane.",
                     .prepare = prepare_interpreted_network});

}  // namespace pixbench
#endif
