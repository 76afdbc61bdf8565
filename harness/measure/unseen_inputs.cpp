#include "harness/measure/unseen_inputs.h"

#include <algorithm>
#include <cstring>
#include <random>
#include <system_error>

#include "harness/base/stopwatch.h"

namespace pixbench {
namespace {

constexpr std::int64_t fewest_inputs = 4;
constexpr std::int64_t most_inputs = 16;
// The pool stops growing once it has taken this long, or this much memory.
constexpr double pool_budget_s = 4;
constexpr std::int64_t pool_budget_bytes = 512 << 20;
constexpr std::int64_t tile_side = 8;

void roll(const ConstView& from, const View& to, std::mt19937_64& random) {
  const std::size_t left_bytes = random() % from.width * pixel_bytes(from.type);
  const std::size_t right_bytes = from.row_bytes() - left_bytes;
  const auto rows = static_cast<std::int64_t>(random() % from.height);
  for (std::int64_t plane = 0; plane < from.planes; ++plane) {
    for (std::int64_t y = 0; y < from.height; ++y) {
      const std::byte* row = from.raw_row((y + rows) % from.height, plane);
      std::memcpy(to.raw_row(y, plane), row + left_bytes, right_bytes);
      std::memcpy(to.raw_row(y, plane) + right_bytes, row, left_bytes);
    }
  }
}

/// Rolling alone would leave flat and periodic images as they were.
void change_each_tile(const View& pixels, const std::array<double, 2>& values,
                      std::mt19937_64& random) {
  for (std::int64_t plane = 0; plane < pixels.planes; ++plane) {
    for (std::int64_t top = 0; top < pixels.height; top += tile_side) {
      for (std::int64_t left = 0; left < pixels.width; left += tile_side) {
        const auto bits = static_cast<std::int64_t>(random() >> 1);
        const std::int64_t x = left + bits % std::min(tile_side, pixels.width - left);
        const std::int64_t y = top + (bits >> 16) % std::min(tile_side, pixels.height - top);
        const double share = static_cast<double>(bits >> 39) / (1 << 24);
        write_pixel(pixels.type, values[0] + share * (values[1] - values[0]),
                    pixels.raw_row(y, plane) + x * pixel_bytes(pixels.type));
      }
    }
  }
}

}  // namespace

UnseenInputs::UnseenInputs(DriverBuffers& buffers) : buffers_(buffers) {
  const Workload& workload = *buffers.workload();
  outcome_ = find_room(workload.plan().bytes() + fewest_inputs * output_bytes(workload.plan()));
  if (!outcome_.ok()) return;
  for (const GuardedImage& input : workload.inputs())
    copy_pixels(input.view(), own_inputs_.emplace_back(input.view().shape()).view());

  const Stopwatch spent;
  const auto wants_more = [&] {
    return std::ssize(pool_) < fewest_inputs || pool_.size() % 2 == 1 ||
           (std::ssize(pool_) < most_inputs && spent.seconds() < pool_budget_s &&
            bytes() < pool_budget_bytes);
  };
  while (outcome_.ok() && wants_more()) outcome_ = add_entry();
  buffers.end_reference();
  unload();
}

Outcome UnseenInputs::add_entry() {
  // The seed is not the case's, so that no program can know these inputs in advance.
  std::random_device entropy;
  const std::uint64_t seed = std::uint64_t{entropy()} << 32 | entropy();
  const Bound bound = write_input(seed);
  try {
    const auto outputs =
        std::make_shared<ExpectedOutputs>(shapes_of(buffers_.workload()->plan().outputs), 0);
    outputs->close_file();
    pool_.push_back({seed, {outputs, bound}});
    return buffers_.run_reference(*outputs);
  } catch (const std::system_error& error) {
    return no_room(error);
  }
}

std::int64_t UnseenInputs::bytes() const {
  return std::ssize(pool_) * output_bytes(buffers_.workload()->plan());
}

Bound UnseenInputs::write_input(std::uint64_t seed) const {
  Workload& workload = *buffers_.workload();
  Bound bound = workload.expectation().bound;
  std::mt19937_64 random(seed);
  workload.write_inputs([&](std::size_t input, const View& view) {
    const PortOptions& options = workload.plan().options_of(workload.plan().inputs[input]);
    if (!options.values.empty()) return;
    const std::array<double, 2> values = typical_values(own_inputs_[input].view(), options, random);
    roll(own_inputs_[input].view(), view, random);
    change_each_tile(view, values, random);
    bound = widened_for(bound, workload.plan().tolerance, values);
  });
  return bound;
}

void UnseenInputs::load(std::size_t index) const {
  write_input(pool_.at(index).seed);
  buffers_.expect(pool_[index].expectation);
}

void UnseenInputs::unload() const {
  buffers_.workload()->write_inputs([this](std::size_t input, const View& view) {
    copy_pixels(own_inputs_[input].view(), view);
  });
  buffers_.expect(std::nullopt);
}

}  // namespace pixbench
