#include "harness/engines/gate/worker_pair_profiler.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "harness/base/stopwatch.h"

namespace pixbench {
namespace {

// Short blocks keep the two sides close in time, so that drift affects both alike.
constexpr double explaining_block_s = 0.012;
constexpr double counting_block_s = 0.02;
// Fresh processes average out the bias of any one, but only while they are cheap.
constexpr double longest_repeated_start_s = 0.25;

class WorkerPairProfiler : public PairProfiler {
 public:
  WorkerPairProfiler(const std::array<const Side*, 2>& sides, CaseBuffers& buffers,
                     Profiler& profiler)
      : sides_(sides), buffers_(buffers), profiler_(profiler) {
    for (const std::size_t side : {0, 1}) {
      require_profilable(sides[side]->config);
      const Description& worker =
          sides[side]->workers->worker_of(sides[side]->variant->name).description;
      conditions[side] = {worker.build, sides[side]->config.execution.isa};
      // Without spans, the checks between calls could not be told from the calls.
      if (!worker.has_ability(call_spans_ability)) method_ = TimingMethod::repeated_input;
    }
  }

  ProfiledPair profile_pair(double seconds, std::mt19937_64& random) override {
    if (start_s_ < longest_repeated_start_s) start_processes(random);
    const std::array calls_s{runners_[0]->runner().quickest_call_s(),
                             runners_[1]->runner().quickest_call_s()};
    const double call_s = std::max(calls_s[0], calls_s[1]);
    SampleBlock block = runners_[calls_s[0] == call_s ? 0 : 1]->block_lasting(explaining_block_s);
    block.method = method_;
    block.switching = switching_for(runners_[0]->runner().plan(), calls_s[0], calls_s[1]);
    const long rounds = std::max(1L, std::lround(seconds / std::max(explaining_block_s, call_s)));

    ProfiledPair pair;
    for (long round = 0; round < rounds; ++round) {
      first_ = 1 - first_;
      block.checked = round == rounds - 1;
      for (const std::size_t side : {first_, 1 - first_})
        pair[side].add(required(side, runners_[side]->profile(block)));
    }
    if (!conditions[0].resources) note_conditions(pair);
    return pair;
  }

 private:
  void start_processes(std::mt19937_64& random) {
    for (auto& runner : runners_) runner.reset();
    const bool has_expected = buffers_.in_driver().has_expected();
    const Stopwatch starting;
    const PairPlacement placement = place_pair(*sides_[0], *sides_[1], buffers_, random);
    for (const std::size_t side : {placement.first, 1 - placement.first}) {
      const Side& one = *sides_[side];
      RunConfig config = one.config;
      config.heap_offset = placement.heap_offset;
      config.audits_clock = false;
      config.method = method_;
      const std::shared_ptr<WorkerProcess> process = one.workers->process_for(*one.variant);
      process->confine_to(placement.cpus);
      runners_[side].emplace(profiler_, process, one.variant->name, one.the_case, config, buffers_,
                             static_cast<int>(placement.cpus.size()));
    }
    // The reference runs only once, and so does not count.
    start_s_ = has_expected ? starting.seconds() : 0;
  }

  void note_conditions(const ProfiledPair& pair) {
    for (const std::size_t side : {0, 1}) {
      ProfiledRunner& runner = *runners_[side];
      conditions[side].knobs = runner.runner().knobs();
      conditions[side].resources =
          required(side, runner.count_resources(runner.block_lasting(counting_block_s)));
    }
    if (const auto note = unseen_kernel_note(runners_[1]->sampler(), pair[1]))
      notes.push_back(*note);
  }

  template <class T>
  T required(std::size_t side, std::optional<T> value) {
    if (value) return std::move(*value);
    const std::string& reason = runners_[side]->runner().outcome().reason;
    throw CannotProfile(fmt::format("the {} did not run under the profiler: {}",
                                    side == 0 ? "base" : "candidate",
                                    reason.substr(0, reason.find('\n'))));
  }

  std::array<const Side*, 2> sides_;
  CaseBuffers& buffers_;
  Profiler& profiler_;
  TimingMethod method_ = TimingMethod::switched_inputs;
  std::array<std::optional<ProfiledRunner>, 2> runners_;
  double start_s_ = 0;
  std::size_t first_ = 0;
};

}  // namespace

std::unique_ptr<PairProfiler> make_worker_pair_profiler(const Side& base, const Side& candidate,
                                                        CaseBuffers& buffers, Profiler& profiler) {
  return std::make_unique<WorkerPairProfiler>(std::array{&base, &candidate}, buffers, profiler);
}

}  // namespace pixbench
