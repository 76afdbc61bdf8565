#include "harness/engines/gate/benchmark_pair_profiler.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "harness/model/gate.h"
#include "harness/platform/host.h"

namespace pixbench {
namespace {

// Without the probe, this share of the timed loop is left out at each end, to stay clear of the
// set-up and the tear-down.
constexpr double unsure_share_of_loop = 0.1;
// The sampler must see the process's libraries before it exits.
constexpr double shortest_profiled_run_s = 0.06;

class BenchmarkPairProfiler : public PairProfiler {
 public:
  BenchmarkPairProfiler(BenchmarkPair& pair, Profiler& profiler)
      : pair_(pair), profiler_(profiler) {}

  ProfiledPair profile_pair(double seconds, std::mt19937_64& random) override {
    const std::vector<int> cpus = allowed_cpus();
    const int cpu = cpus[random() % cpus.size()];
    first_ = 1 - first_;
    ProfiledPair pair;
    for (const std::size_t side : {first_, 1 - first_})
      pair[side] = profile_side(side, std::max(seconds, shortest_profiled_run_s), cpu, random);
    return pair;
  }

 private:
  TimedStacks profile_side(std::size_t side, double seconds, int cpu, std::mt19937_64& random) {
    Sampler sampler(profiler_.sampler, true);
    const BenchmarkTimes times = pair_.run_side(side,
                                                {.min_time_s = seconds,
                                                 .first_cpu = cpu,
                                                 .variables = sampler.environment(),
                                                 .on_start =
                                                     [&](int group) {
                                                       sampler.attach(group);
                                                       sampler.start();
                                                     }},
                                                random);
    if (!times.outcome.ok())
      throw CannotProfile(
          fmt::format("the {} did not run under the profiler: {}", side == 0 ? "base" : "candidate",
                      times.outcome.reason.substr(0, times.outcome.reason.find('\n'))));
    const Recording recording = sampler.stop();
    const double iteration_s = times.samples_s.back();
    const std::vector<CallSpan> spans = timed_spans(
        recording, times.iterations > 0 ? iteration_s * times.iterations : seconds, iteration_s);
    TimedStacks stacks =
        StackCollector(profiler_.binaries, usable_threads()).stacks_of(recording, spans);
    // Without the process's files no sample has a stack, and all its time would pass for waiting.
    const auto has_files = [&](const RawSample& sample) {
      return recording.files.contains(sample.process);
    };
    if (stacks.wall_s <= 0 ||
        (stacks.samples == 0 &&
         (recording.samples.empty() ||
          !std::all_of(recording.samples.begin(), recording.samples.end(), has_files))))
      throw CannotProfile("the benchmark ran too briefly to be sampled");
    // A manual time need not be the wall time, so the stacks are scaled to what was reported.
    stacks.calls = stacks.wall_s / iteration_s;
    if (pair_.subtracts_set_up())
      add_new(notes, {"The profile includes the first iteration's set-up, unlike the verdict."});

    ResourceUse use{.scratch_bytes = recording.private_bytes};
    for (const CallSpan& span : spans)
      use.page_faults += static_cast<double>(span.page_faults) / stacks.calls;
    conditions[side].resources = use;
    if (const auto note = unseen_kernel_note(sampler, stacks)) add_new(notes, {*note});
    return stacks;
  }

  std::vector<CallSpan> timed_spans(const Recording& recording, double timed_s,
                                    double iteration_s) {
    if (!recording.spans.empty())
      return last_spans(recording.spans, std::max(timed_s, iteration_s));
    add_new(notes, {"A statically linked program does not show when its clock runs, so the profile "
                    "covers the end of its run. That may include code after the timed loop."});
    std::int64_t end_ns = 0;
    for (const RawSample& sample : recording.samples) end_ns = std::max(end_ns, sample.time_ns);
    const auto before_end = [&](double share) {
      return end_ns - std::llround(1e9 * share * timed_s);
    };
    if (end_ns == 0) return {};
    return {{before_end(1 - unsure_share_of_loop), before_end(unsure_share_of_loop)}};
  }

  BenchmarkPair& pair_;
  Profiler& profiler_;
  std::size_t first_ = 0;
};

}  // namespace

std::vector<CallSpan> last_spans(std::vector<CallSpan> spans, double seconds) {
  spans = merged_spans(std::move(spans));
  std::int64_t left_ns = std::llround(1e9 * seconds);
  std::vector<CallSpan> kept;
  for (auto span = spans.rbegin(); span != spans.rend() && left_ns > 0; ++span) {
    const std::int64_t length_ns = span->end_ns - span->start_ns;
    const std::int64_t kept_ns = std::min(left_ns, length_ns);
    const double share = static_cast<double>(kept_ns) / static_cast<double>(length_ns);
    kept.push_back({span->end_ns - kept_ns, span->end_ns,
                    std::llround(share * static_cast<double>(span->page_faults))});
    left_ns -= kept_ns;
  }
  return kept;
}

std::unique_ptr<PairProfiler> make_benchmark_pair_profiler(BenchmarkPair& pair,
                                                           Profiler& profiler) {
  return std::make_unique<BenchmarkPairProfiler>(pair, profiler);
}

}  // namespace pixbench
