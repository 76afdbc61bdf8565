#include "harness/engines/tune/compiler.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <system_error>
#include <tuple>

#include <fmt/format.h>

#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/engines/pipelines/recipes.h"
#include "harness/platform/host.h"

namespace pixbench::tune {
namespace {

namespace flag = schedules::generator_flag;

constexpr double longest_compilation_s = 900;
constexpr std::int64_t usual_compiler_bytes = 1 << 30;

/// Calls `work(index)` for each index, on as many threads as the cores and the memory allow.
template <class Work>
void on_all_cores(std::size_t count, const Work& work) {
  std::atomic<std::size_t> next = 0;
  const std::int64_t room_for = 1 + available_memory_bytes() / usual_compiler_bytes;
  std::vector<std::future<void>> threads(
      std::min<std::size_t>(count, std::min<std::int64_t>(usable_threads(), room_for)));
  for (auto& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      for (std::size_t index = next++; index < count; index = next++) work(index);
    });
  }
  for (auto& thread : threads) thread.get();
}

}  // namespace

Compiler::Compiler(const Subject& subject, const std::filesystem::path& folder,
                   std::int64_t memory_bytes)
    : subject_(subject),
      folder_(std::filesystem::absolute(folder)),
      memory_bytes_(memory_bytes),
      recipes_(subject.recipes) {
  make_folder(folder_);
}

Compiler::~Compiler() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

Outcome Compiler::generate(const Recipe& recipe, const std::filesystem::path& folder,
                           std::vector<std::string> more, double limit_s) const {
  more.insert(more.begin(), flag::memory_bytes + std::to_string(memory_bytes_));
  return run_generator(recipe, folder, more, limit_s);
}

void Compiler::keep_recipes_like(const schedules::Outline& outline, Progress& progress) {
  const auto loops_of = [](const schedules::Outline& stages) {
    std::map<std::string, std::vector<schedules::Names>> loops;
    for (const schedules::Stage& stage : stages) {
      for (const schedules::Definition& definition : stage.definitions)
        loops[stage.name].push_back(definition.loops);
    }
    return loops;
  };
  for (const Recipe& other : subject_.recipes) {
    if (other.isa != subject_.recipe.isa || other.function == subject_.recipe.function ||
        loops_of(outline_of(other)) == loops_of(outline))
      continue;
    progress.note(
        fmt::format("{} has other stages, so the schedule will not suit it", other.function));
    std::erase_if(recipes_, [&](const Recipe& each) {
      return each.type == other.type && each.fixed == other.fixed;
    });
  }
}

schedules::OwnSchedule Compiler::own_schedule() const {
  const std::filesystem::path file = folder_ / "own.json";
  std::ignore = outline_of(subject_.recipe, {flag::own_schedule + file.string()});
  return parse_json(read_file(file));
}

schedules::Outline Compiler::outline_of(const Recipe& recipe, std::vector<std::string> more) const {
  const Case& the_case = subject_.the_case;
  schedules::OutlinedCase outlined{.scalars = {{"threads", subject_.config.execution.threads}},
                                   .has_fixed_planes = subject_.is_bare_generator()};
  for (const auto* ports : {&the_case.plan.inputs, &the_case.plan.outputs}) {
    for (const Port& port : *ports) outlined.shapes.push_back(port.shape);
  }
  for (const auto& [name, value] : the_case.params) {
    if (const Json number = value; number.is_number()) outlined.scalars[name] = number;
  }
  const std::filesystem::path file = folder_ / "outline.json";
  more.insert(more.end(), {flag::outline + file.string(), flag::the_case + json_text(outlined)});
  const Outcome outcome = generate(recipe, folder_, more, longest_compilation_s);
  if (!outcome.ok())
    throw InputError("the generator did not describe its pipeline: " + outcome.reason);
  return schedules::parse_outline(read_file(file));
}

Compiled Compiler::build(const schedules::Schedule& schedule, const std::vector<Recipe>& recipes,
                         const std::string& name, double limit_s) const {
  const Stopwatch elapsed;
  const std::filesystem::path folder = folder_ / name;
  make_folder(folder);
  write_file(folder / "schedule.json", schedule_text(schedule));
  std::vector<Outcome> outcomes(recipes.size());
  on_all_cores(recipes.size(), [&](std::size_t index) {
    outcomes[index] = generate(recipes[index], folder,
                               {flag::schedule + (folder / "schedule.json").string()}, limit_s);
  });
  for (const Outcome& outcome : outcomes) {
    if (!outcome.ok()) return {outcome, elapsed.seconds()};
  }
  Compiled compiled{.module = folder / "module.so"};
  compiled.code_hash = hash_file(folder / (recipes.back().function + ".o"));
  compiled.outcome = link_module(recipes, compiled.module);
  compiled.seconds = elapsed.seconds();
  return compiled;
}

std::vector<Compiled> Compiler::compile(const std::vector<schedules::Schedule>& batch,
                                        std::size_t first, double limit_s) const {
  std::vector<Compiled> compiled(batch.size());
  on_all_cores(batch.size(), [&](std::size_t index) {
    compiled[index] =
        build(batch[index], {subject_.recipe}, std::to_string(first + index), limit_s);
  });
  return compiled;
}

Compiled Compiler::compile_all(const schedules::Schedule& schedule, const std::string& name) const {
  return build(schedule, recipes_, name, longest_compilation_s);
}

}  // namespace pixbench::tune
