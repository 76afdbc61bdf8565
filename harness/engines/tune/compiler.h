#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "harness/engines/tune/subject.h"
#include "harness/schedules/generator_arguments.h"
#include "harness/schedules/outline.h"
#include "harness/schedules/schedule.h"

namespace pixbench::tune {

struct Compiled {
  Outcome outcome;
  double seconds = 0;
  /// This is a shared library that a worker can load through `Subject::offer`.
  std::filesystem::path module;
  std::string code_hash;
};

/// Runs the subject's generator in child processes, and removes its folder when destroyed. Any
/// method that runs the generator may throw `Interrupted`.
class Compiler {
 public:
  Compiler(const Subject& subject, const std::filesystem::path& folder, std::int64_t memory_bytes);
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;
  ~Compiler();

  /// Throws `InputError`.
  [[nodiscard]] schedules::Outline outline() const { return outline_of(subject_.recipe); }
  [[nodiscard]] schedules::OwnSchedule own_schedule() const;

  /// A generator may have different stages for another pixel type, which no schedule for `outline`
  /// could fit. This leaves such types out of `compile_all`, with a note.
  void keep_recipes_like(const schedules::Outline& outline, Progress& progress);
  /// Compiles each schedule for the subject's case, in parallel, and returns when all are done. The
  /// output folders are numbered from `first`.
  [[nodiscard]] std::vector<Compiled> compile(const std::vector<schedules::Schedule>& batch,
                                              std::size_t first, double limit_s) const;
  /// Compiles the schedule for every type, specialisation and instruction set of the subject's
  /// variant.
  [[nodiscard]] Compiled compile_all(const schedules::Schedule& schedule,
                                     const std::string& name) const;

 private:
  [[nodiscard]] schedules::Outline outline_of(const Recipe& recipe,
                                              std::vector<std::string> more = {}) const;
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
