// A min/max network that is right for all inputs of zeros and ones is right for all inputs. Each
// value here is a 64-bit word, and each bit belongs to a separate trial input.

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <random>
#include <set>
#include <utility>

#include <gtest/gtest.h>

#include "variants/median/networks/compiled.h"
#include "variants/median/networks/line_tile.h"
#include "variants/median/networks/step_builder.h"

namespace pixbench::networks {
namespace {

using Trials = std::uint64_t;
using Bits = std::vector<Trials>;

Bits run(const Network& network, const Bits& inputs) {
  return evaluate(network, inputs,
                  [](bool is_max, Trials a, Trials b) { return is_max ? a | b : a & b; });
}

Bits picked(const Bits& from, const List& places) {
  Bits bits;
  for (const Value place : places) bits.push_back(place == infinity ? ~Trials{0} : from[place]);
  return bits;
}

/// Calls `check` with every input of `count` bits.
template <class Check>
void for_all_inputs(int count, Check check) {
  Bits inputs(count);
  for (int bit = 0; bit < std::min(count, 6); ++bit) {
    for (int comparison = 0; comparison < 64; ++comparison)
      inputs[bit] |= (Trials{1} & comparison >> bit) << comparison;
  }
  for (int high = 0; high < 1 << std::max(0, count - 6); ++high) {
    for (int bit = 6; bit < count; ++bit) inputs[bit] = -Trials{1U & high >> (bit - 6)};
    check(inputs);
  }
}

/// A plain insertion sort, which gives the expected result.
Bits insertion_sorted(Bits bits) {
  for (std::size_t end = 1; end < bits.size(); ++end) {
    for (std::size_t i = end; i > 0; --i)
      bits[i - 1] = std::exchange(bits[i], bits[i] | bits[i - 1]) & bits[i - 1];
  }
  return bits;
}

/// Calls `check(inputs, sorted)` with every pair of sorted lists of these lengths.
template <class Check>
void for_all_sorted_pairs(int a, int b, Check check) {
  // In trial t, the elements from index `first - t * slope` onwards are ones.
  const auto fill = [](Bits& bits, int length, int first, int slope) {
    for (int place = 0; place < length; ++place) {
      const int from_trial = first - place;
      bits.push_back(from_trial <= 0
                         ? ~Trials{0}
                         : (slope == 0 || from_trial > 63 ? 0 : ~Trials{0} << from_trial));
    }
  };
  for (int zeros_in_b = 0; zeros_in_b <= b; ++zeros_in_b) {
    // Trials beyond the last count of zeros would only repeat that count, so the last word overlaps
    // the previous word instead.
    for (int zeros_in_a = a;; zeros_in_a = std::max(63, zeros_in_a - 64)) {
      Bits inputs;
      Bits sorted;
      fill(inputs, a, zeros_in_a, 1);
      fill(inputs, b, zeros_in_b, 0);
      fill(sorted, a + b, zeros_in_a + zeros_in_b, 1);
      std::fill_n(sorted.begin(), zeros_in_b, 0);
      check(inputs, sorted);
      if (zeros_in_a <= 63) break;
    }
  }
}

TEST(Networks, EveryStepDoesWhatItsKindSays) {
  for (int index = 0; index < std::ssize(step_kinds); ++index) {
    const StepKind kind = step_kinds.at(index);
    const Network& network = step_network(index);
    SCOPED_TRACE(index);
    if (kind.action == Action::sort_pixels) {
      for_all_inputs(kind.a, [&](const Bits& inputs) {
        ASSERT_EQ(run(network, inputs), insertion_sorted(inputs));
      });
    } else if (kind.action == Action::merge) {
      for_all_sorted_pairs(kind.a, kind.b, [&](const Bits& inputs, const Bits& sorted) {
        ASSERT_EQ(run(network, inputs), sorted);
      });
    } else if (kind.action == Action::sort_bitonic) {
      for_all_sorted_pairs(kind.a, 0, [&](Bits ring, const Bits& sorted) {
        for (int rotation = 0; rotation < kind.a; ++rotation) {
          std::rotate(ring.begin(), ring.begin() + 1, ring.end());
          ASSERT_EQ(run(network, ring), sorted);
        }
      });
    } else {
      for_all_inputs(kind.inputs(), [&](const Bits& inputs) {
        Trials greatest =
            std::accumulate(inputs.begin(), inputs.begin() + kind.a, Trials{0}, std::bit_or());
        for (int i = kind.a; i < kind.inputs(); i += 2) greatest |= inputs[i] & inputs[i + 1];
        ASSERT_EQ(run(network, inputs), Bits{greatest});
      });
    }
  }
}

Bits run_line_tile(const LineTile& tile, const Bits& pixels) {
  const int side = tile.sort_line.inputs;
  const int lines = static_cast<int>(pixels.size()) / side;
  Bits given;
  const auto add = [&](const Bits& more) { given.insert(given.end(), more.begin(), more.end()); };
  for (int line = 0; line < lines; ++line)
    add(run(tile.sort_line, picked(pixels, numbered(line * side, side))));
  for (int line = 1; line + 2 < lines; line += 2)
    add(run(tile.merge_lines, picked(given, numbered(line * side, 2 * side))));
  return run(tile.finish, given);
}

TEST(Networks, The3x3MedianIsRightOnAllInputs) {
  const LineTile tile(1, 2);
  for_all_inputs(12, [&](const Bits& pixels) {
    ASSERT_EQ(run_line_tile(tile, pixels),
              (Bits{insertion_sorted(picked(pixels, numbered(0, 9)))[4],
                    insertion_sorted(picked(pixels, numbered(3, 9)))[4]}));
  });
}

/// A window consists of sorted pieces: a single line at one end, and merged pairs of lines. Because
/// they are sorted, only the number of ones in each piece matters.
void expect_finishes(const LineTile& tile, int window) {
  const int side = tile.sort_line.inputs;
  const int lines = side + size_of(tile.finish.outputs) - 1;
  // Nothing outside the window may count: the pruned network must not even read it.
  Network own = tile.finish;
  own.outputs = {own.outputs[window]};
  const int single = window % 2 == 0 ? window : window + side - 1;
  std::vector<Ranks> pieces{{single * side, side}};
  for (int pair = window / 2; pair < window / 2 + side / 2; ++pair)
    pieces.push_back({(lines + 2 * pair) * side, 2 * side});
  std::vector<char> outside(own.inputs, 1);
  for (const Ranks& piece : pieces) std::fill_n(outside.begin() + piece.first, piece.count, 0);
  ASSERT_EQ(
      evaluate(own, outside, [](bool, char a, char b) { return static_cast<char>(a | b); })[0], 0);

  std::int64_t combinations = 1;
  for (const Ranks& piece : pieces) combinations *= piece.count + 1;
  Bits inputs(own.inputs);
  Trials expected = 0;
  int comparison = 0;
  for (std::int64_t combination = 0; combination < combinations; ++combination) {
    // The network is monotonic, so it is enough to test the two counts of ones between which the
    // median flips.
    int ones = 0;
    for (std::int64_t rest = combination; const Ranks& piece : pieces)
      ones += static_cast<int>(std::exchange(rest, rest / (piece.count + 1)) % (piece.count + 1));
    if (ones == side * side / 2 || ones == side * side / 2 + 1) {
      for (std::int64_t rest = combination; const Ranks& piece : pieces) {
        for (auto left = std::exchange(rest, rest / (piece.count + 1)) % (piece.count + 1);
             left > 0; --left)
          inputs[piece.first + piece.count - left] |= Trials{1} << comparison;
      }
      expected |= Trials{ones > side * side / 2} << comparison++;
    }
    if (comparison < 64 && combination + 1 < combinations) continue;
    ASSERT_EQ(run(own, std::exchange(inputs, Bits(own.inputs)))[0], std::exchange(expected, 0));
    comparison = 0;
  }
}

TEST(Networks, EverySmallTileIsProvedPieceByPiece) {
  for (int radius = 1; radius <= 4; ++radius) {
    for (int windows = 2; windows <= std::min(4, 2 * radius); windows += 2) {
      SCOPED_TRACE(std::to_string(radius) + " with " + std::to_string(windows));
      const LineTile tile(radius, windows);
      for (int window = 0; window < windows; ++window) expect_finishes(tile, window);
    }
  }
}

/// Proves each merge that a tile of lines asks for.
struct MergeProver {
  static constexpr int most_sorted_at_once = 2 * largest_compiled_radius + 1;

  static List sort_pixels(const Area& area) {
    return numbered(0, area[0].length() * area[1].length());
  }

  static List merge(const Merge& asked) {
    const Merge alone = Merge::of_shape(asked.shape());
    NetworkBuilder builder(size_of(alone.a) + size_of(alone.b));
    const Network network = builder.pruned_to(builder.merge(alone));
    for_all_sorted_pairs(
        size_of(alone.a), size_of(alone.b), [&](const Bits& inputs, const Bits& sorted) {
          ASSERT_EQ(run(network, inputs),
                    picked(sorted, numbered(alone.wanted.first, alone.wanted.count)));
        });
    return network.outputs;
  }
};

TEST(Networks, EverySortAndMergeOfTheCompiledTilesIsProved) {
  for (int radius = 1; radius <= largest_compiled_radius; ++radius) {
    SCOPED_TRACE(radius);
    const LineTile tile(radius, windows_for(radius));
    const int side = 2 * radius + 1;
    for_all_inputs(side, [&](const Bits& inputs) {
      ASSERT_EQ(run(tile.sort_line, inputs), insertion_sorted(inputs));
    });
    for_all_sorted_pairs(side, side, [&](const Bits& inputs, const Bits& sorted) {
      ASSERT_EQ(run(tile.merge_lines, inputs), sorted);
    });
    MergeProver prover;
    Tiler(prover, radius, {1, windows_for(radius)}).medians();
  }
}

TEST(Networks, OperationsAreCountedAfterPruning) {
  NetworkBuilder builder(4);
  const List sorted = builder.sort(numbered(0, 4));
  EXPECT_EQ(builder.pruned_to(sorted).size(), 10);
  EXPECT_EQ(builder.pruned_to({sorted[0]}).size(), 3);
  EXPECT_EQ(LineTile(1, 2).operations_per_pixel(), 18);
}

/// Builds a tile's steps, and proves each different merge as it is asked for.
struct ProvingBuilder : StepBuilder {
  using StepBuilder::StepBuilder;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): a template calls it.
  List merge(const Merge& merge) {
    if (proved.insert(merge.shape()).second) {
      const Merge alone = Merge::of_shape(merge.shape());
      StepBuilder builder(0, size_of(alone.a) + size_of(alone.b));
      const List outputs = builder.merge(alone);
      for_all_sorted_pairs(
          size_of(alone.a), size_of(alone.b), [&](Bits values, const Bits& sorted) {
            for (const Step& step : builder.steps()) {
              const Bits made = run(step_network(step.kind), picked(values, step.inputs));
              values.insert(values.end(), made.begin(), made.end());
            }
            ASSERT_EQ(picked(values, outputs),
                      picked(sorted, numbered(alone.wanted.first, alone.wanted.count)));
          });
    }
    return StepBuilder::merge(merge);
  }

  static inline std::set<std::vector<int>> proved;
};

TEST(Programs, EveryMergeIsProved) {
  // Set PIXBENCH_PROVE_TO to prove larger radii than a quick test has time for.
  const char* asked = std::getenv("PIXBENCH_PROVE_TO");
  for (int radius = 0; radius <= (asked == nullptr ? 19 : std::stoi(asked)); ++radius) {
    SCOPED_TRACE(radius);
    for (const Tile tile : {tile_for(radius), gpu_tile_for(radius)}) {
      ProvingBuilder builder(tile.width + 2 * radius);
      Tiler(builder, radius, tile).medians();
    }
  }
  EXPECT_FALSE(ProvingBuilder::proved.empty());
}

template <class V, class Pick>
std::vector<V> run_program(const Program& program, const std::vector<V>& pixels, V greatest,
                           Pick pick) {
  std::vector<V> slots(program.slots);
  slots[infinity_slot] = greatest;
  for (const Step& step : program.steps) {
    std::vector<V> inputs;
    for (const Value place : step.inputs)
      inputs.push_back(
          (step_kinds.at(step.kind).action == Action::sort_pixels ? pixels : slots).at(place));
    const std::vector<V> outputs = evaluate(step_network(step.kind), inputs, pick);
    for (std::size_t i = 0; i < outputs.size(); ++i) slots.at(step.outputs[i]) = outputs[i];
  }
  std::vector<V> medians;
  for (const Value slot : program.medians) medians.push_back(slots[slot]);
  return medians;
}

TEST(Programs, GiveEachWindowOfTheTileItsMedian) {
  std::mt19937 random(1);
  for (const int radius : {0, 1, 2, 3, 4, 5, 6, 8, 9, 11, 12, 17, 24, 36}) {
    const Program program = make_program(radius, tile_for(radius));
    const int side = 2 * radius + 1;
    List pixels = numbered(0, program.covered_width * (program.tile.height + side - 1));
    std::shuffle(pixels.begin(), pixels.end(), random);
    const List medians = run_program(
        program, pixels, size_of(pixels),
        [](bool is_max, int a, int b) { return is_max ? std::max(a, b) : std::min(a, b); });
    for (int output = 0; output < size_of(medians); ++output) {
      List window;
      for (int y = 0; y < side; ++y)
        append(window, part_of(pixels, {(output / program.tile.width + y) * program.covered_width +
                                            output % program.tile.width,
                                        side}));
      ASSERT_EQ(std::count_if(window.begin(), window.end(),
                              [&](int value) { return value < medians[output]; }),
                side * side / 2)
          << radius;
      ASSERT_EQ(std::count(window.begin(), window.end(), medians[output]), 1) << radius;
    }
  }
}

}  // namespace
}  // namespace pixbench::networks
