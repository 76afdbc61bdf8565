#include "harness/standalone/benchmark_mode.h"

#include <algorithm>
#include <cerrno>
#include <memory>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "harness/api/registry.h"
#include "harness/base/exit_status.h"
#include "harness/base/text.h"
#include "harness/cases/expand.h"
#include "harness/cases/worker_flags.h"
#include "harness/measure/check_sentence.h"
#include "harness/measure/replay.h"
#include "harness/measure/variant_runner.h"
#include "harness/protocol/client.h"
#include "harness/protocol/validation.h"
#include "harness/worker/session.h"

namespace pixbench {
namespace {

constexpr benchmark::IterationCount largest_block = 20;

/// Throwing this ends the program, because Google Benchmark aborts if only some repetitions fail.
struct FailedWhileTimed {
  std::string message;
};

/// Google Benchmark calls each benchmark several times, so this keeps the latest runner between
/// calls.
class Benchmarks {
 public:
  Benchmarks(std::shared_ptr<Endpoint> worker, const Selection& selection)
      : worker_(std::move(worker)), selection_(selection) {}

  /// Returns false, with a message, if the variant does not take the case.
  bool accepts(const Case& the_case, const VariantInfo& variant) {
    const RunConfig config = configure_run(variant, the_case, selection_, Purpose::timing);
    const Outcome outcome =
        config.outcome.ok()
            ? prepare_variant(*worker_, the_case, variant.name, config.execution, {}).outcome
            : config.outcome;
    if (!outcome.ok()) note(the_case, variant, outcome);
    return outcome.ok();
  }

  void measure(benchmark::State& state, const Case& the_case, const VariantInfo& variant) {
    if (&the_case != case_ || &variant != variant_) start(the_case, variant);
    if (const Outcome& outcome = runner_->outcome(); !outcome.ok()) {
      const std::string message =
          fmt::format("{}: {}", status_name(outcome.status), outcome.reason);
      return state.SkipWithError(message.c_str());
    }
    std::vector<double> unreported;
    for ([[maybe_unused]] auto iteration : state) {
      if (unreported.empty()) unreported = take_block(state.max_iterations);
      state.SetIterationTime(unreported.back());
      unreported.pop_back();
    }
    runner_->finish();
    throw_if_failed();
    state.SetBytesProcessed(state.iterations() * the_case.plan.bytes());
    const Shape& shape = the_case.shape;
    state.SetItemsProcessed(state.iterations() *
                            (the_case.plan.volume ? shape.pixels() : shape.width * shape.height));
  }

  /// Returns false if no benchmark was called, as with `--benchmark_list_tests`.
  [[nodiscard]] bool any_entered() const { return case_ != nullptr; }
  [[nodiscard]] bool any_passed() const { return any_passed_; }
  [[nodiscard]] bool any_failed() const { return any_failed_; }

 private:
  void note(const Case& the_case, const VariantInfo& variant, const Outcome& outcome) {
    any_passed_ |= outcome.ok();
    any_failed_ |= outcome.failed() || breaks_requirement(selection_, variant.name, outcome);
    if (!outcome.ok()) {
      fmt::print(stderr, "{} on {}: {}: {}\n", variant.name, the_case.label(),
                 status_name(outcome.status), reason_of(the_case, variant, outcome));
    }
  }

  [[nodiscard]] std::string reason_of(const Case& the_case, const VariantInfo& variant,
                                      const Outcome& outcome) const {
    if (!outcome.failed()) return outcome.reason;
    std::vector<std::string> words{program_invocation_name, variant.name};
    const RunConfig config = configure_run(variant, the_case, selection_, Purpose::timing);
    for (std::string& flag : case_flags({.selection = selection_}, the_case, config.execution))
      words.push_back(std::move(flag));
    return outcome.reason + "\nReplay: " + shell_command(words);
  }

  void start(const Case& the_case, const VariantInfo& variant) {
    runner_.reset();
    const bool is_unchecked = registry().reference_of(the_case.algorithm) == nullptr;
    if (case_ == nullptr || case_->pixels_key() != the_case.pixels_key() || is_unchecked)
      buffers_.emplace(the_case, selection_.seed,
                       Reference{std::make_shared<Session>(), is_unchecked ? variant.name : ""});
    case_ = &the_case;
    variant_ = &variant;
    warm_up_ = true;
    runner_.emplace(worker_, variant.name, the_case,
                    configure_run(variant, the_case, selection_, Purpose::timing), *buffers_);
    runner_->start();
    // Check a second call now. A variant that is right only in its first call then fails before
    // timing begins, and does not end the program.
    runner_->sample({.warm_up = false, .checked = true});
    note(the_case, variant, runner_->outcome());
  }

  /// Returns one time for each call, so a batched sample stands for all the calls of its batch.
  std::vector<double> take_block(benchmark::IterationCount wanted) {
    const std::optional<Measurement> block =
        runner_->sample({static_cast<int>(std::min(wanted, largest_block)), warm_up_});
    throw_if_failed();
    // The warm-up sets the batch size, so only batched calls need it again. Longer calls are still
    // warm from the last block.
    warm_up_ = block->batch > 1;
    std::vector<double> times;
    for (const double seconds : block->samples_s) times.insert(times.end(), block->batch, seconds);
    return times;
  }

  void throw_if_failed() const {
    if (!runner_->outcome().ok())
      throw FailedWhileTimed{variant_->name + ": " +
                             reason_of(*case_, *variant_, runner_->outcome())};
  }

  std::shared_ptr<Endpoint> worker_;
  const Selection& selection_;
  const Case* case_ = nullptr;
  const VariantInfo* variant_ = nullptr;
  std::optional<CaseBuffers> buffers_;
  std::optional<VariantRunner> runner_;
  bool warm_up_ = true;
  bool any_passed_ = false;
  bool any_failed_ = false;
};

/// Google Benchmark refuses a unit on `--benchmark_min_time` before version 1.8, and wants one from
/// then on. A worker takes both forms, so that one command line works with every build.
std::string in_library_form(std::string flag) {
  if (!flag.starts_with("--benchmark_min_time=")) return flag;
  if (flag.ends_with('s')) flag.pop_back();
#if defined(PIXBENCH_BENCHMARK_TAKES_UNITS)
  if (!flag.ends_with('x')) flag += 's';
#endif
  return flag;
}

/// Returns how many benchmarks there are.
int register_benchmarks(Benchmarks& benchmarks, const std::vector<Case>& cases,
                        const std::vector<VariantInfo>& variants) {
  int count = 0;
  for (const Case& the_case : cases) {
    for (const VariantInfo& variant : variants) {
      if (!applies_to(variant, the_case) || !benchmarks.accepts(the_case, variant)) continue;
      const std::string name = variant.name + the_case.label().substr(the_case.algorithm.size());
      // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it.
      benchmark::RegisterBenchmark(
          name.c_str(),
          [&](benchmark::State& state) { benchmarks.measure(state, the_case, variant); })
          ->UseManualTime()
          ->Unit(benchmark::kMillisecond);
      ++count;
    }
  }
  return count;
}

}  // namespace

int run_as_benchmark(const std::shared_ptr<Endpoint>& worker, int argc, char** argv) {
  std::optional<WorkerCommand> command = parse_worker_command_line(argc, argv);
  if (!command) return exit_status::fine;
  const Reply described = worker->ask(DescribeRequest{}, {});
  if (!described.description) throw InputError(described.outcome.reason);
  const Catalog& catalog = described.description->catalog;
  require_sound(catalog);
  const Purpose purpose = command->list_variants ? Purpose::listing : Purpose::timing;
  const std::vector<VariantInfo> variants = select_variants(catalog, command->selection, purpose);
  if (command->list_variants) {
    for (const VariantInfo& variant : variants) fmt::print("{}\n", variant.name);
    return exit_status::fine;
  }

  std::vector<char*> flags{argv[0]};
  for (std::string& flag : command->benchmark_flags)
    flags.push_back((flag = in_library_form(flag)).data());
  int flag_count = static_cast<int>(flags.size());
  benchmark::Initialize(&flag_count, flags.data());
  if (benchmark::ReportUnrecognizedArguments(flag_count, flags.data()))
    return exit_status::bad_input;

  const Expansion expansion =
      expand_cases(catalog, variants, command->selection, purpose,
                   [&](const Case& the_case) { return plan_case(*worker, the_case); });
  for (const std::string& notice : expansion.notices) fmt::print(stderr, "note: {}\n", notice);
  for (const SuiteInfo& suite : catalog.algorithms) {
    if (catalog.lacks_reference(suite.name))
      fmt::print(stderr, "warning: {}\n", check_sentence(suite, {}));
  }
  Benchmarks benchmarks(worker, command->selection);
  if (register_benchmarks(benchmarks, expansion.cases, variants) == 0) {
    return benchmarks.any_failed() ? exit_status::failed : exit_status::all_skipped;
  }
  try {
    const std::size_t matched = benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    if (matched == 0) return exit_status::bad_input;
  } catch (const FailedWhileTimed& failure) {
    fmt::print(stderr, "{}\n", failure.message);
    return exit_status::failed;
  }
  if (benchmarks.any_failed()) return exit_status::failed;
  return benchmarks.any_entered() && !benchmarks.any_passed() ? exit_status::all_skipped
                                                              : exit_status::fine;
}

}  // namespace pixbench
