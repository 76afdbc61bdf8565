#pragma once

// Halide's enumerators, in the order of the schedule file's words for them.

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include <Halide.h>

#include "harness/schedules/schedule.h"

namespace pixbench::generator {

template <class Enum>
struct Enumerators {
  const schedules::Names& words;
  std::vector<Enum> values;

  [[nodiscard]] Enum named(const std::string& word) const {
    return values.at(std::find(words.begin(), words.end(), word) - words.begin());
  }

  /// Returns an empty string for a value that has no word.
  [[nodiscard]] std::string word_for(Enum value) const {
    const auto found = std::find(values.begin(), values.end(), value);
    return found == values.end() ? "" : words.at(found - values.begin());
  }
};

inline const Enumerators<Halide::TailStrategy> tails{
    schedules::tail_names,
    {Halide::TailStrategy::GuardWithIf, Halide::TailStrategy::RoundUp,
     Halide::TailStrategy::ShiftInwards, Halide::TailStrategy::Predicate,
     Halide::TailStrategy::PredicateLoads, Halide::TailStrategy::PredicateStores,
     Halide::TailStrategy::ShiftInwardsAndBlend, Halide::TailStrategy::RoundUpAndBlend}};

inline const Enumerators<Halide::MemoryType> memories{
    schedules::memory_names,
    {Halide::MemoryType::Heap, Halide::MemoryType::Stack, Halide::MemoryType::Register}};

inline const Enumerators<Halide::LoopAlignStrategy> alignments{
    schedules::alignment_names,
    {Halide::LoopAlignStrategy::AlignStart, Halide::LoopAlignStrategy::AlignEnd,
     Halide::LoopAlignStrategy::NoAlign}};

}  // namespace pixbench::generator
