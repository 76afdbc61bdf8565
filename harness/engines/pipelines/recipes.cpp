#include "harness/engines/pipelines/recipes.h"

#include <algorithm>

#include <fmt/format.h>

#include "harness/base/param_text.h"
#include "harness/platform/subprocess.h"

namespace pixbench {
namespace {

constexpr double longest_link_s = 900;

Outcome run_to_end(const std::string& noun, std::vector<std::string> arguments, double limit_s) {
  // `env` searches PATH for the program, and accepts leading NAME=VALUE arguments.
  arguments.insert(arguments.begin(), "/usr/bin/env");
  auto [end_of_run, theirs] = make_pipe();
  const Stopwatch waited;
  Subprocess process(noun, {std::move(arguments), std::move(theirs), {protocol_socket}});
  const Outcome outcome = process.await(end_of_run.get(), waited, limit_s);
  return outcome.ok() ? process.await_exit(limit_s) : outcome;
}

}  // namespace

const std::vector<Recipe>& recipes_of(const WorkerSet& workers, const VariantInfo& variant) {
  static const std::vector<Recipe> none;
  const auto& all = workers.worker_of(variant.name).description.recipes;
  const auto found = all.find(variant.name);
  return found == all.end() ? none : found->second;
}

const Recipe* recipe_for(const std::vector<Recipe>& recipes, const Case& the_case,
                         const std::string& isa) {
  const auto found = std::find_if(recipes.begin(), recipes.end(), [&](const Recipe& each) {
    return each.type == the_case.shape.type && each.isa == isa &&
           std::all_of(each.fixed.begin(), each.fixed.end(), [&](const auto& fixed) {
             const auto asked_for = the_case.params.find(fixed.first);
             return asked_for != the_case.params.end() &&
                    param_text(asked_for->second) == param_text(fixed.second);
           });
  });
  return found == recipes.end() ? nullptr : &*found;
}

Outcome run_generator(const Recipe& recipe, const std::filesystem::path& folder,
                      const std::vector<std::string>& more, double limit_s) {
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
                                   folder};
  // Adams2019 may take an extent that it only has an estimate of for a constant.
  if (std::any_of(more.begin(), more.end(),
                  [](const std::string& each) { return each.starts_with("autoscheduler="); }))
    command.insert(command.begin(), "HL_PERMIT_FAILED_UNROLL=1");
  command.insert(command.end(), recipe.arguments.begin(), recipe.arguments.end());
  command.insert(command.end(), more.begin(), more.end());
  return run_to_end("the compiler", command, limit_s);
}

Outcome link_module(const std::vector<Recipe>& recipes, const std::filesystem::path& module) {
  // The worker has functions of the same names, so `-Bsymbolic` makes the module call its own.
  std::vector<std::string> link{"c++", "-shared", "-nostdlib", "-Wl,-Bsymbolic", "-o", module};
  for (const Recipe& recipe : recipes)
    link.push_back(module.parent_path() / (recipe.function + ".o"));
  return run_to_end("the linker", link, longest_link_s);
}

std::string offered_name(const std::string& like, const std::string& schedule) {
  return like.substr(0, like.rfind('/') + 1) + schedule;
}

std::string offer_text(const std::string& like, const std::string& schedule,
                       const std::filesystem::path& module) {
  return fmt::format("{}\n{}\n{}\n", like, schedule, std::filesystem::absolute(module).string());
}

}  // namespace pixbench
