#pragma once

// Decides which results of different runs measure the same thing.

#include <string>
#include <unordered_map>
#include <vector>

#include "harness/model/run.h"

namespace pixbench {

/// Returns a key of the algorithm, revision, type, shape and input. `Matcher` adds the parameters.
std::string pixels_key(const Result& result);

/// Returns a key of the requested threads, ranks, instruction set, knobs and device, plus the clock
/// and the cache state.
std::string execution_key(const Result& result);

/// Returns a key of the variant, its pixels and its execution.
std::string result_key(const Result& result);

/// Returns the variant and its case, or the benchmark's name for an unchecked result.
std::string result_name(const Result& result);

/// Shortens a variant's name to its backend and schedule.
inline std::string without_algorithm(const std::string& name) {
  return name.substr(name.find('/') + 1);
}

/// Groups results into classes by a key and their parameters. A parameter that only some results
/// with that key have is ignored while at its default, so adding a parameter keeps old matches.
class Matcher {
 public:
  /// Returns an index, counting from 0, that is shared by results with identical keys and
  /// parameters.
  std::size_t add(const std::string& key, const Result& result);

  /// Returns a class name for each index that `add` gave out. Matching results have equal names.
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
