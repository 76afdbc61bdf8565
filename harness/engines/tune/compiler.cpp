#include "harness/engines/tune/compiler.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <system_error>
#include <tuple>

#include <fmt/format.h>

#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/platform/host.h"
#include "harness/platform/subprocess.h"

namespace pixbench::tune {
namespace {

namespace flag = schedules::generator_flag;

constexpr double longest_compilation_s = 900;
constexpr std::int64_t usual_compiler_bytes = 1 << 30;

Outcome run_to_end(const std::string& noun, std::vector<std::string> arguments, double limit_s) {
  // `env` searches PATH for the program, and accepts leading NAME=VALUE arguments.
  arguments.insert(arguments.begin(), "/usr/bin/env");
  auto [end_of_run, theirs] = make_pipe();
  const Stopwatch waited;
  Subprocess process(noun, {std::move(arguments), std::move(theirs), {protocol_socket}});
  const Outcome outcome = process.await(end_of_run.get(), waited, limit_s);
  return outcome.ok() ? process.await_exit(limit_s) : outcome;
}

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
  std::vector<std::string> command{recipe.environment,
                                   "/bin/sh",
                                   "-c",
                                   R"(exec "$0" "$@")",
                                   recipe.generator,
                                   "-f",
                                   recipe.function,
                                   "-e",
                                   "object",
                                   "-o",
                                   folder,
                                   flag::memory_bytes + std::to_string(memory_bytes_)};
  command.insert(command.end(), recipe.arguments.begin(), recipe.arguments.end());
  command.insert(command.end(), more.begin(), more.end());
  return run_to_end("the compiler", command, limit_s);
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
  // The worker has functions of the same names, so `-Bsymbolic` makes the module call its own.
  std::vector<std::string> link{"c++", "-shared",      "-nostdlib", "-Wl,-Bsymbolic",
                                "-o",  compiled.module};
  for (const Recipe& recipe : recipes) link.push_back(folder / (recipe.function + ".o"));
  compiled.code_hash = hash_file(link.back());
  compiled.outcome = run_to_end("the linker", link, longest_compilation_s);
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
