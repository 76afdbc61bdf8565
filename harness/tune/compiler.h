#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/schedules/outline.h"
#include "harness/schedules/schedule.h"
#include "harness/tune/subject.h"

namespace pixbench::tune {

struct Compiled {
  Outcome outcome;
  double seconds = 0;
  /// A shared library that a worker can be offered.
  std::filesystem::path module;
  std::string code_hash;
};

/// Runs the subject's generator in processes of its own, and removes its folder at the end.
/// Everything throws `Interrupted`.
class Compiler {
 public:
  Compiler(const Subject& subject, const std::filesystem::path& folder, std::int64_t memory_bytes);
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;
  ~Compiler();

  /// Throws `InputError`.
  [[nodiscard]] schedules::Outline outline() const { return outline_of(subject_.recipe); }

  /// A generator may give another type other stages, which no schedule for these could fit. Leaves
  /// such types out of `compile_all`, with a note.
  void keep_recipes_like(const schedules::Outline& outline);
  /// For the subject's case, as many at once as there are cores. It returns when all are done.
  /// Folders are numbered from `first`.
  [[nodiscard]] std::vector<Compiled> compile(const std::vector<schedules::Schedule>& batch,
                                              std::size_t first, double limit_s) const;
  /// For every type, specialisation and instruction set that the subject's variant has.
  [[nodiscard]] Compiled compile_all(const schedules::Schedule& schedule,
                                     const std::string& name) const;

 private:
  [[nodiscard]] schedules::Outline outline_of(const Recipe& recipe) const;
  [[nodiscard]] Outcome generate(const Recipe& recipe, const std::filesystem::path& folder,
                                 std::vector<std::string> more, double limit_s) const;
  [[nodiscard]] Compiled build(const schedules::Schedule& schedule,
                               const std::vector<Recipe>& recipes, const std::string& name,
                               double limit_s) const;

  const Subject& subject_;
  std::filesystem::path folder_;
  std::int64_t memory_bytes_;
  std::vector<Recipe> recipes_;
};

}  // namespace pixbench::tune
