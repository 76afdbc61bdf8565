#include "harness/engines/run/interleaved_run.h"

#include <algorithm>
#include <functional>
#include <list>
#include <map>

#include <fmt/format.h>

#include "harness/measure/cache_check.h"
#include "harness/measure/floor_runner.h"
#include "harness/measure/metadata.h"
#include "harness/measure/replay.h"
#include "harness/measure/variant_runner.h"
#include "harness/platform/interrupt.h"

namespace pixbench {
namespace {

constexpr int default_samples = 20;
constexpr int fewest_samples = 3;
constexpr int blocks = 4;
constexpr int floor_samples_per_block = 2;
constexpr double sampling_budget_s = 3;

/// One variant in one process. Cases that would run it in the same way share it.
struct TimedVariant {
  const VariantInfo* variant;
  const Case* the_case;
  VariantRunner runner;
  int samples_wanted;

  [[nodiscard]] int missing() const {
    return runner.outcome().ok() ? samples_wanted - static_cast<int>(runner.samples_taken()) : 0;
  }
};

struct Floor {
  Execution execution;
  FloorRunner runner;
};

/// One result to be reported.
struct Row {
  const Case* the_case;
  RunConfig config;
  const TimedVariant* timed;
  const Floor* floor;
};

class InterleavedRun {
 public:
  InterleavedRun(const ResolvedSelection& selected, std::optional<int> samples)
      : selected_(selected), samples_(samples) {}

  void add(const VariantInfo& variant, const Case& the_case) {
    const RunConfig config =
        configure_run(variant, the_case, selected_.scope().selection, Purpose::timing);
    const TimedVariant& timed = started(variant, the_case, config);
    Row& row = rows_.emplace_back(Row{&the_case, config, &timed, nullptr});
    if (timed.runner.outcome().ok() && config.floor)
      row.floor = &floor_of(variant, the_case, config);
  }

  void take_all_blocks() {
    for (int block = 0; block < blocks; ++block) {
      for (TimedVariant& timed : variants_) take_block(timed, block);
      for (Floor& floor : floors_) floor.runner.sample(floor_samples_per_block);
    }
  }

  /// This comes last, so that its processes disturb no samples.
  void look_for_caches() {
    for (TimedVariant& timed : variants_) {
      refuse_cached_outputs(timed.runner, [&](const RunConfig& config) {
        return VariantRunner(selected_.process_for(*timed.variant), timed.variant->name,
                             *timed.the_case, config, buffers_for(*timed.variant, *timed.the_case));
      });
    }
  }

  void drop_unfinished() {
    std::erase_if(rows_, [](const Row& row) {
      return row.timed->missing() > 0 || row.timed->runner.outcome().status == Status::skipped;
    });
  }

  void report(std::vector<Result>& results) {
    // Skipped results carry the hash too, so that they line up with other runs.
    const auto in_driver = [](const Row& row) {
      return row.config.buffer_owner == BufferOwner::driver;
    };
    if (rows_.empty()) return;
    CaseBuffers& buffers = buffers_.begin()->second;
    if (buffers.input_hash().empty() && std::any_of(rows_.begin(), rows_.end(), in_driver))
      buffers.in_driver().allocate();
    const std::string input_hash = buffers.input_hash();
    for (const Row& row : rows_) results.emplace_back(result_of(row)).input_hash = input_hash;
  }

  /// Returns null if no expected output was computed.
  [[nodiscard]] const Workload* complete_workload() {
    for (auto& [stand_in, buffers] : buffers_) {
      if (buffers.in_driver().has_expected()) return buffers.in_driver().workload();
    }
    return nullptr;
  }

 private:
  CaseBuffers& buffers_for(const VariantInfo& variant, const Case& the_case) {
    return buffers_
        .try_emplace(selected_.catalog().stand_in_for(variant), the_case,
                     selected_.scope().selection.seed, selected_.reference_for(variant))
        .first->second;
  }

  /// Starts and checks the variant, or reuses the runner of an earlier case that runs it in the
  /// same way.
  const TimedVariant& started(const VariantInfo& variant, const Case& the_case,
                              const RunConfig& config) {
    for (const TimedVariant& other : variants_) {
      const RunConfig& theirs = other.runner.config();
      if (other.variant == &variant && config.outcome.ok() && theirs.outcome.ok() &&
          theirs.execution == config.execution)
        return other;
    }
    TimedVariant& timed = variants_.emplace_back(
        TimedVariant{&variant, &the_case,
                     VariantRunner(selected_.process_for(variant), variant.name, the_case, config,
                                   buffers_for(variant, the_case)),
                     samples_.value_or(default_samples)});
    timed.runner.start();
    if (timed.missing() == 0) timed.runner.release();
    for (int block = 0; config.runs_alone && block < blocks; ++block) take_block(timed, block);
    return timed;
  }

  const Floor& floor_of(const VariantInfo& variant, const Case& the_case, const RunConfig& config) {
    for (const Floor& floor : floors_) {
      if (floor.execution == *config.floor) return floor;
    }
    return floors_.emplace_back(Floor{
        *config.floor, FloorRunner(selected_.process_for_floor(variant), the_case, *config.floor,
                                   config.cache, buffers_for(variant, the_case).in_driver())});
  }

  void take_block(TimedVariant& timed, int block) const {
    if (timed.missing() == 0) return;
    VariantRunner& runner = timed.runner;
    const bool slow = runner.quickest_call_s() > longest_warmed_call_s;
    const int share = (timed.missing() + blocks - block - 1) / (blocks - block);
    // The first check's time includes page faults, so a slow variant takes one real sample before
    // the budget sets its number of samples.
    const int count = slow && block == 0 ? 1 : share;
    runner.sample({.count = count, .warm_up = !slow, .checked = count == timed.missing()});
    if (block == 0 && !samples_ && timed.missing() > 0) {
      // At least one sample is left for the last block, which is the one that is checked.
      const int least = std::max(fewest_samples, count + 1);
      timed.samples_wanted = static_cast<int>(
          std::clamp<double>(sampling_budget_s / runner.quickest_call_s(), least, default_samples));
    }
    if (timed.missing() == 0) runner.release();
  }

  [[nodiscard]] Result result_of(const Row& row) const {
    const VariantInfo& variant = *row.timed->variant;
    const VariantRunner& runner = row.timed->runner;
    Result result = blank_result(selected_, variant, *row.the_case, row.config);
    result.outcome = runner.outcome();
    if (result.outcome.ok()) {
      runner.report_times(result);
      result.samples_asked = samples_.value_or(default_samples);
      if (row.floor != nullptr) result.floor_s = row.floor->runner.best_s();
    } else if (result.outcome.failed()) {
      result.replay =
          replay_command(runner.failed_first_check() ? "check" : "run", selected_.scope(), variant,
                         *row.the_case, row.config.execution);
      if (!runner.failed_first_check() && samples_)
        result.replay += fmt::format(" --samples {}", *samples_);
    } else {
      result.threads_used.reset();
      result.isa.reset();
    }
    return result;
  }

  const ResolvedSelection& selected_;
  std::optional<int> samples_;
  /// The key is the stand-in for the reference, so all variants share one entry if there is none.
  std::map<std::string, CaseBuffers> buffers_;
  std::list<TimedVariant> variants_;
  std::list<Floor> floors_;
  std::vector<Row> rows_;
};

}  // namespace

void run_interleaved(const ResolvedSelection& selected, std::optional<int> samples,
                     const CaseGroup& cases, const std::function<void(const Workload&)>& show,
                     std::vector<Result>& results) {
  InterleavedRun run(selected, samples);
  try {
    for (const Case& the_case : cases) {
      for (const VariantInfo* variant : selected.variants_of(the_case.algorithm)) {
        if (is_timed_on(*variant, the_case, cases)) run.add(*variant, the_case);
      }
    }
    run.take_all_blocks();
    run.look_for_caches();
  } catch (const Interrupted&) {
    run.drop_unfinished();
    run.report(results);
    throw;
  }
  if (const Workload* workload = run.complete_workload()) show(*workload);
  run.report(results);
}

}  // namespace pixbench
