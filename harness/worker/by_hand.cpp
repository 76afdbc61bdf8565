#include "harness/worker/by_hand.h"

#include <memory>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "harness/cases/expand.h"
#include "harness/cli/worker_command_line.h"
#include "harness/protocol/steps.h"
#include "harness/protocol/validation.h"
#include "harness/system/exit_status.h"

namespace pixbench {
namespace {

/// Ends the program. Google Benchmark aborts on a failed repetition among good ones.
struct WrongAfterTiming {
  std::string message;
};

/// Google Benchmark enters each benchmark several times, so this keeps the latest one set up.
class Bench {
 public:
  Bench(Endpoint& worker, const Selection& selection) : worker_(worker), selection_(selection) {}

  void measure(benchmark::State& state, const Case& the_case, const VariantInfo& variant) {
    if (&the_case != case_ || &variant != variant_) {
      outcome_ = set_up_and_check(the_case, variant);
      note(the_case, variant, outcome_);
    }
    if (!outcome_.ok()) {
      const std::string message =
          fmt::format("{}: {}", status_name(outcome_.status), outcome_.reason);
      return state.SkipWithError(message.c_str());
    }
    workload_->poison(entry_.arrangement);
    std::vector<double> unreported;
    for ([[maybe_unused]] auto iteration : state) {
      if (unreported.empty()) unreported = take_samples(variant, state.max_iterations);
      state.SetIterationTime(unreported.back());
      unreported.pop_back();
    }
    if (const Outcome after = workload_->verify(entry_.arrangement).outcome; !after.ok()) {
      throw WrongAfterTiming{
          fmt::format("{} is wrong after timing: {}", variant.name, after.reason)};
    }
    state.SetBytesProcessed(state.iterations() * the_case.plan.bytes());
    const Shape& shape = the_case.shape;
    state.SetItemsProcessed(state.iterations() *
                            (the_case.plan.volume ? shape.pixels() : shape.width * shape.height));
  }

  void note(const Case& the_case, const VariantInfo& variant, const Outcome& outcome) {
    any_passed_ |= outcome.ok();
    any_failed_ |= outcome.failed() || breaks_requirement(selection_, variant.name, outcome);
    if (!outcome.ok()) {
      fmt::print(stderr, "{} on {}: {}: {}\n", variant.name, the_case.label(),
                 status_name(outcome.status), outcome.reason);
    }
  }

  /// False under `--benchmark_list_tests`.
  [[nodiscard]] bool any_entered() const { return case_ != nullptr; }
  [[nodiscard]] bool any_passed() const { return any_passed_; }
  [[nodiscard]] bool any_failed() const { return any_failed_; }

 private:
  /// One time for each run: a batched sample stands for all its runs.
  std::vector<double> take_samples(const VariantInfo& variant, benchmark::IterationCount wanted) {
    const auto count = static_cast<int>(std::min<benchmark::IterationCount>(wanted, 20));
    const Reply reply = worker_.ask({.op = "sample",
                                     .count = count,
                                     .warm_up = warm_up_,
                                     .cache = selection_.cache_for(variant)},
                                    {});
    if (!reply.outcome.ok()) throw WrongAfterTiming{variant.name + ": " + reply.outcome.reason};
    // The warm-up also sizes the batch. Longer runs stay warm from the last call.
    warm_up_ = reply.batch > 1;
    std::vector<double> times;
    for (const double seconds : reply.samples_s) times.insert(times.end(), reply.batch, seconds);
    return times;
  }

  Outcome set_up_and_check(const Case& the_case, const VariantInfo& variant) {
    if (case_ == nullptr || case_->pixels_key() != the_case.pixels_key()) {
      workload_.reset();
      expected_ = Workload::fits_in_memory(the_case);
      if (expected_.ok()) {
        workload_ = std::make_unique<Workload>(the_case, selection_.seed);
        expected_ = compute_expected(worker_, the_case, *workload_);
      }
    }
    case_ = &the_case;
    variant_ = &variant;
    warm_up_ = true;
    entry_ = enter(variant, the_case, Purpose::timing);
    Outcome outcome = expected_;
    if (outcome.ok()) outcome = prepare_variant(worker_, the_case, variant.name, entry_);
    if (outcome.ok()) outcome = bind_buffers(worker_, *workload_, entry_.arrangement);
    for (int run = 0; run < 2 && outcome.ok(); ++run)
      outcome = ask_and_verify(worker_, {.op = "run"}, *workload_, entry_.arrangement).outcome;
    return outcome;
  }

  Endpoint& worker_;
  const Selection& selection_;
  const Case* case_ = nullptr;
  const VariantInfo* variant_ = nullptr;
  std::unique_ptr<Workload> workload_;
  Entry entry_;
  Outcome expected_;
  Outcome outcome_;
  bool warm_up_ = true;
  bool any_passed_ = false;
  bool any_failed_ = false;
};

/// Returns how many benchmarks there are.
int register_benchmarks(Endpoint& worker, Bench& bench, const std::vector<Case>& cases,
                        const std::vector<VariantInfo>& variants) {
  int count = 0;
  for (const Case& the_case : cases) {
    for (const VariantInfo& variant : variants) {
      if (variant.algorithm() != the_case.algorithm ||
          variant.distributed != the_case.ranks.has_value())
        continue;
      const Entry entry = enter(variant, the_case, Purpose::timing);
      const Outcome outcome = entry.outcome.ok()
                                  ? prepare_variant(worker, the_case, variant.name, entry)
                                  : entry.outcome;
      if (!outcome.ok()) {
        bench.note(the_case, variant, outcome);
        continue;
      }
      const std::string name = variant.name + the_case.label().substr(the_case.algorithm.size());
      // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it.
      benchmark::RegisterBenchmark(
          name.c_str(), [&](benchmark::State& state) { bench.measure(state, the_case, variant); })
          ->UseManualTime()
          ->Unit(benchmark::kMillisecond);
      ++count;
    }
  }
  return count;
}

}  // namespace

int run_by_hand(Endpoint& worker, int argc, char** argv) {
  std::optional<WorkerCommand> command = parse_worker_command_line(argc, argv);
  if (!command) return exit_status::fine;
  const Reply described = worker.ask({.op = "describe"}, {});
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
  for (std::string& flag : command->benchmark_flags) flags.push_back(flag.data());
  int flag_count = static_cast<int>(flags.size());
  benchmark::Initialize(&flag_count, flags.data());
  if (benchmark::ReportUnrecognizedArguments(flag_count, flags.data()))
    return exit_status::bad_input;

  const Expansion expansion =
      expand_cases(catalog, variants, command->selection, purpose,
                   [&](const Case& the_case) { return plan_case(worker, the_case); });
  for (const std::string& notice : expansion.notices) fmt::print(stderr, "note: {}\n", notice);
  Bench bench(worker, command->selection);
  if (register_benchmarks(worker, bench, expansion.cases, variants) == 0) {
    return bench.any_failed() ? exit_status::failed : exit_status::all_skipped;
  }
  try {
    const std::size_t matched = benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    if (matched == 0) return exit_status::bad_input;
  } catch (const WrongAfterTiming& wrong) {
    fmt::print(stderr, "{}\n", wrong.message);
    return exit_status::failed;
  }
  if (bench.any_failed()) return exit_status::failed;
  return bench.any_entered() && !bench.any_passed() ? exit_status::all_skipped : exit_status::fine;
}

}  // namespace pixbench
