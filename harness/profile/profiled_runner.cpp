#include "harness/profile/profiled_runner.h"

#include <algorithm>
#include <cmath>

#include "harness/platform/clock.h"
#include "harness/profile/attribution.h"
#include "harness/profile/process_state.h"

namespace pixbench {
namespace {

// The worker makes shorter calls in batches of about `shortest_sample_s`, once it has warmed up.
constexpr double longest_batched_call_s = 20e-6;
constexpr double shortest_sample_s = 200e-6;
// Longer calls refill the caches and wake the threads within a small part of the first one.
constexpr double longest_warmed_profile_call_s = 2e-3;
constexpr double least_waiting_share_noted = 0.05;

}  // namespace

void require_profilable(const RunConfig& config) {
  if (config.execution.device() != nullptr)
    throw CannotProfile("it runs on a device, and the profiler samples only CPU threads");
  if (config.execution.job() != nullptr)
    throw CannotProfile("it is an MPI job, and the profiler samples only the worker's own threads");
  if (clock_is_simulated()) throw CannotProfile("the clock is simulated");
}

std::optional<std::string> unseen_kernel_note(const Sampler& sampler, const TimedStacks& stacks) {
  if (sampler.sees_kernel() || seconds_by_function(stacks, {})[waiting_name] * stacks.calls <
                                   least_waiting_share_noted * stacks.wall_s)
    return std::nullopt;
  return "This user may not sample the kernel, so page faults and system calls count as [waiting]. "
         "With --sampler timer they count for the function that caused them.";
}

ProfiledRunner::ProfiledRunner(Profiler& profiler, const std::shared_ptr<WorkerProcess>& process,
                               const std::string& variant, const Case& the_case,
                               const RunConfig& config, CaseBuffers& buffers, int cpus)
    : sampler_(profiler.sampler, false),
      collector_(profiler.binaries, cpus),
      runner_(process, variant, the_case, config, buffers) {
  if (!config.outcome.ok()) return;
  process->add_environment(sampler_.environment());
  process->use_threads(config.execution.threads);
  // Any answer shows that the worker has started, and this request makes it do nothing else.
  if (const Outcome started = process->ask(UnknownRequest{"ping"}, {}).outcome; started.failed()) {
    runner_.refuse(started);
    return;
  }
  sampler_.attach(process->group());
  for (const int each : sampler_.processes()) reset_peak_memory(each);
  bytes_before_ = summed(private_bytes_of);
  runner_.start();
  first_peak_bytes_ = summed(peak_private_bytes_of);
}

std::int64_t ProfiledRunner::summed(std::int64_t (*quantity)(int process)) const {
  std::int64_t sum = 0;
  for (const int process : sampler_.processes()) sum += quantity(process);
  return sum;
}

SampleBlock ProfiledRunner::block_lasting(double seconds) const {
  const double call_s = runner_.quickest_call_s();
  const double sample_s = call_s < longest_batched_call_s ? shortest_sample_s : call_s;
  return {.count = std::max(1, static_cast<int>(std::lround(seconds / sample_s))),
          .warm_up = call_s < longest_warmed_profile_call_s};
}

std::optional<TimedStacks> ProfiledRunner::profile(SampleBlock block) {
  block.records_spans = true;
  sampler_.start();
  const std::optional<Measurement> measured = runner_.sample(block);
  const Recording recording = sampler_.stop();
  if (!measured) return std::nullopt;
  std::vector<CallSpan> spans;
  for (const auto& [start_ns, end_ns] : runner_.last_call_spans())
    spans.push_back({start_ns, end_ns});
  TimedStacks stacks = collector_.stacks_of(recording, std::move(spans));
  stacks.calls = static_cast<double>(block.count * measured->batch);
  return stacks;
}

std::optional<ResourceUse> ProfiledRunner::count_resources(SampleBlock block) {
  block.method = TimingMethod::repeated_input;
  block.warm_up = false;
  // The counts would include the flushing of the caches.
  block.cache = CacheState::warm;
  const std::int64_t faults_before = summed(page_faults_of);
  const PerfCounters counters(sampler_.threads(), hardware_counter_kinds());
  if (!runner_.sample(block)) return std::nullopt;
  // The buffer that flushes the caches is no scratch memory.
  const std::int64_t peak_bytes =
      runner_.config().cache == CacheState::cold ? 0 : summed(peak_private_bytes_of);
  ResourceUse use{
      std::max<std::int64_t>(0, std::max(peak_bytes, first_peak_bytes_) - bytes_before_),
      static_cast<double>(summed(page_faults_of) - faults_before) / block.count, counters.totals()};
  for (auto& [name, count] : use.counters) count /= block.count;
  return use;
}

}  // namespace pixbench
