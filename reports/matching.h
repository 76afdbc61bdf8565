#pragma once

// Which results of different runs measure the same thing.

#include <string>
#include <unordered_map>
#include <vector>

#include "reports/results.h"

namespace pixbench {

/// The algorithm, revision, type, shape and input. `Matcher` adds the parameters.
std::string pixels_key(const Result& result);

/// The threads, ranks, instruction set and device as they were asked for, the clock and the cache.
std::string manner_key(const Result& result);

/// The variant and its case. For an unchecked result, the benchmark's name.
std::string result_name(const Result& result);

/// Sorts results into classes by a key and by their parameters. A parameter that only some results
/// with that key have does not part them while it is at its default.
class Matcher {
 public:
  /// Returns the same number for the same key and the very same parameters, counting from 0.
  std::size_t add(const std::string& key, const Result& result);

  /// For each of those numbers, a text that is equal within a class.
  [[nodiscard]] std::vector<std::string> classes() const;

 private:
  struct Entry {
    std::string key;
    ParamValues params;
    std::vector<std::string> changed_params;
  };
  std::unordered_map<std::string, std::size_t> numbers_;
  std::vector<Entry> entries_;
};

}  // namespace pixbench
