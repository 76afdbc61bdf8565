#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace pixbench {

/// A value for each of some knobs, by name. Numbers are written in decimal.
using KnobValues = std::map<std::string, std::string>;

/// A choice that affects a variant's speed but not its output, and whose best value depends on the
/// machine. The variant reads it in `prepare`, with `Context::knob`.
struct Knob {
  Knob() = default;

  /// Declares a knob whose value is one of `words`.
  Knob(std::string called, std::initializer_list<const char*> words, std::string meaning)
      : name(std::move(called)), values(words.begin(), words.end()), help(std::move(meaning)) {}

  /// Declares a knob whose value is one of `numbers`.
  Knob(std::string called, std::initializer_list<int> numbers, std::string meaning)
      : name(std::move(called)), help(std::move(meaning)) {
    for (const int number : numbers) values.push_back(std::to_string(number));
  }

  std::string name;
  std::vector<std::string> values;
  std::string help;

  bool operator==(const Knob&) const = default;
};

/// The sizes of a CPU's data caches, from which a variant can work out a knob's default.
struct Caches {
  std::int64_t first_level_bytes = 32 << 10;
  std::int64_t second_level_bytes = 512 << 10;
  /// This cache is shared, perhaps with other virtual machines.
  std::int64_t last_level_bytes = 8 << 20;
};

}  // namespace pixbench
