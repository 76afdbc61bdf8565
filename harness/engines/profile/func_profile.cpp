#include "harness/engines/profile/func_profile.h"

#include <algorithm>

#include <fmt/format.h>

#include "harness/base/files.h"
#include "harness/engines/pipelines/recipes.h"
#include "harness/measure/variant_runner.h"

namespace pixbench {
namespace {

constexpr const char* profiled_schedule = "with_profiler";
constexpr double longest_profiled_compilation_s = 600;
constexpr double most_calls_for_funcs = 20'000;

Outcome compile_with_profiler(Recipe recipe, const std::filesystem::path& module) {
  if (!std::filesystem::exists(recipe.generator))
    return Outcome::skip(fmt::format(
        "they need the build in which the worker was made, but {} is not there", recipe.generator));
  for (std::string& argument : recipe.arguments) {
    if (argument.starts_with("target=")) argument += "-profile";
  }
  const Outcome compiled = run_generator(recipe, module.parent_path(), recipe.schedule_arguments,
                                         longest_profiled_compilation_s);
  return compiled.ok() ? link_module({recipe}, module) : compiled;
}

/// The copy is slower than the real pipeline, so only its shares are used.
std::vector<FuncTime> funcs_from(const std::map<std::string, double>& before,
                                 const std::map<std::string, double>& after, double call_s) {
  std::vector<FuncTime> funcs;
  double sum_s = 0;
  for (const auto& [counter, seconds] : after) {
    if (!counter.starts_with(func_seconds_counter)) continue;
    const std::string name = counter.substr(func_seconds_counter.size());
    const auto value_in = [](const std::map<std::string, double>& counters,
                             const std::string& key) {
      return counters.contains(key) ? counters.at(key) : 0;
    };
    const FuncTime func{
        name, seconds - value_in(before, counter),
        static_cast<std::int64_t>(value_in(after, std::string(func_heap_counter) + name))};
    sum_s += func.seconds;
    if (func.seconds > 0 || func.peak_heap_bytes > 0) funcs.push_back(func);
  }
  if (sum_s <= 0) return {};
  for (FuncTime& func : funcs) func.seconds *= call_s / sum_s;
  std::stable_sort(funcs.begin(), funcs.end(),
                   [](const FuncTime& a, const FuncTime& b) { return a.seconds > b.seconds; });
  return funcs;
}

class RemovedFolder {
 public:
  explicit RemovedFolder(std::filesystem::path path) : path_(std::move(path)) {
    make_folder(path_);
  }
  RemovedFolder(const RemovedFolder&) = delete;
  RemovedFolder& operator=(const RemovedFolder&) = delete;
  ~RemovedFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

 private:
  std::filesystem::path path_;
};

}  // namespace

void add_func_times(const ResolvedSelection& selected, const VariantInfo& variant,
                    const Case& the_case, const RunConfig& config, CaseBuffers& buffers,
                    const std::filesystem::path& folder, double seconds, Profile& profile) {
  const Recipe* recipe = recipe_for(recipes_of(selected, variant), the_case, config.execution.isa);
  if (recipe == nullptr) return;
  const RemovedFolder removed(folder);
  const std::filesystem::path module = std::filesystem::absolute(folder) / "module.so";
  Outcome outcome = selected.worker_of(variant.name).description.has_ability(call_spans_ability)
                        ? compile_with_profiler(*recipe, module)
                        : Outcome::skip("the worker is from a release that does not report them");
  if (outcome.ok()) {
    std::unique_ptr<WorkerProcess> process = selected.process_for(variant);
    process->add_environment({fmt::format("{}={}", offered_pipelines_variable,
                                          offer_text(variant.name, profiled_schedule, module))});
    VariantRunner runner(std::move(process), offered_name(variant.name, profiled_schedule),
                         the_case, config, buffers);
    runner.start();
    // The first calls fault their memory in, and are subtracted.
    const std::optional<Measurement> before = runner.sample({.warm_up = false});
    const int calls =
        static_cast<int>(std::clamp(seconds / runner.quickest_call_s(), 2.0, most_calls_for_funcs));
    const std::optional<Measurement> after =
        runner.sample({.count = calls, .warm_up = false, .checked = true});
    outcome = runner.outcome();
    if (after) profile.funcs = funcs_from(before->counters, after->counters, profile.total_s);
    if (after && profile.funcs.empty())
      outcome = Outcome::skip("the calls are too short for Halide's profiler");
  }
  if (!outcome.ok()) profile.notes.push_back("There are no times by Func: " + outcome.reason + ".");
}

}  // namespace pixbench
