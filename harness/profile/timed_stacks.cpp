#include "harness/profile/timed_stacks.h"

#include <algorithm>
#include <cmath>

#include <boost/range/adaptor/reversed.hpp>

namespace pixbench {
namespace {

// A working thread is all but certain to have a sample within this many periods of any moment, even
// if the calls are much shorter than a period.
constexpr double concurrency_reach = 2.5;
// A further thread counts as working once the busy CPUs exceed a whole number by this much.
constexpr double idle_margin = 0.25;
constexpr double least_share_in_use = 0.1;

/// A thread pool spins before it sleeps, and a spinning thread is sampled like any other.
bool is_waiting(const Stack& stack) {
  for (const auto& frame : boost::adaptors::reverse(stack)) {
    const Symbol& symbol = *frame->symbol;
    if (!symbol.is_runtime) break;
    for (const char* sign : {"sched_yield", "ThreadPool::await_change", "ThreadPool::serve"}) {
      if (symbol.name.find(sign) != std::string::npos) return true;
    }
    if (symbol.name.ends_with("ThreadPool::take_tasks")) return false;
    const std::string& path = symbol.binary != nullptr ? symbol.binary->path() : symbol.name;
    if (path.find("/libgomp") != std::string::npos || path.find("/libomp") != std::string::npos)
      return true;
  }
  return false;
}

/// The samples within some seconds of one sample. It only moves forwards.
class SampleWindow {
 public:
  SampleWindow(const std::vector<StackSample>& samples, double reach_s)
      : first_(samples.begin()), last_(samples.begin()), end_(samples.end()), reach_s_(reach_s) {}

  void move_to(const StackSample& sample) {
    centre_s_ = time_s(sample);
    for (; last_ != end_ && time_s(*last_) <= centre_s_ + reach_s_; ++last_) {
      ++counts_[last_->thread];
      cpu_s_ += last_->cpu_s;
    }
    for (; time_s(*first_) < centre_s_ - reach_s_; ++first_) {
      if (--counts_[first_->thread] == 0) counts_.erase(first_->thread);
      cpu_s_ -= first_->cpu_s;
    }
  }

  [[nodiscard]] int threads() const { return static_cast<int>(counts_.size()); }

  [[nodiscard]] double busy_cpus(double wall_s) const {
    return cpu_s_ / (std::min(centre_s_ + reach_s_, wall_s) - std::max(centre_s_ - reach_s_, 0.0));
  }

 private:
  static double time_s(const StackSample& sample) {
    return 1e-9 * static_cast<double>(sample.time_ns);
  }

  std::vector<StackSample>::const_iterator first_, last_, end_;
  double reach_s_;
  double centre_s_ = 0;
  double cpu_s_ = 0;
  std::map<int, int> counts_;
};

template <class Map>
void add_each(Map& sums, const Map& more) {
  for (const auto& [key, value] : more) sums[key] += value;
}

}  // namespace

void TimedStacks::add(const TimedStacks& other) {
  wall_s += other.wall_s;
  calls += other.calls;
  samples += other.samples;
  lost_samples += other.lost_samples;
  add_each(seconds, other.seconds);
  add_each(working_s, other.working_s);
  add_each(concurrency_s, other.concurrency_s);
  files.insert(other.files.begin(), other.files.end());
}

int TimedStacks::threads_in_use() const {
  double at_least_s = 0;
  for (const auto& [threads, seconds] : boost::adaptors::reverse(concurrency_s)) {
    at_least_s += seconds;
    if (at_least_s >= least_share_in_use * wall_s) return threads;
  }
  return 1;
}

void share_wall_time(std::vector<StackSample> samples, std::int64_t period_ns, int cpus,
                     TimedStacks& stacks) {
  std::sort(samples.begin(), samples.end(),
            [](const StackSample& a, const StackSample& b) { return a.time_ns < b.time_ns; });
  const double period_s = 1e-9 * static_cast<double>(period_ns);
  SampleWindow near(samples, concurrency_reach * period_s);
  SampleWindow wide(samples, 2 * concurrency_reach * period_s);
  for (const StackSample& sample : samples) {
    near.move_to(sample);
    wide.move_to(sample);
    // Threads that take turns are near each other too, but do not add up to more than one CPU.
    const double busy_cpus = wide.busy_cpus(stacks.wall_s);
    const double threads = std::clamp<double>(
        std::max(busy_cpus, std::ceil(busy_cpus - idle_margin)), 1, std::min(cpus, near.threads()));
    stacks.seconds[sample.stack] += sample.cpu_s / threads;
    stacks.concurrency_s[static_cast<int>(std::lround(threads))] += sample.cpu_s / threads;
    stacks.working_s[sample.thread] += sample.cpu_s;
  }
}

std::vector<CallSpan> merged_spans(std::vector<CallSpan> spans) {
  std::sort(spans.begin(), spans.end(),
            [](const CallSpan& a, const CallSpan& b) { return a.start_ns < b.start_ns; });
  std::vector<CallSpan> merged;
  for (const CallSpan& span : spans) {
    if (span.end_ns <= span.start_ns) continue;
    if (merged.empty() || span.start_ns > merged.back().end_ns) {
      merged.push_back(span);
    } else {
      merged.back().end_ns = std::max(merged.back().end_ns, span.end_ns);
      merged.back().page_faults = std::max(merged.back().page_faults, span.page_faults);
    }
  }
  return merged;
}

TimedStacks StackCollector::stacks_of(const Recording& recording, std::vector<CallSpan> spans) {
  spans = merged_spans(std::move(spans));
  std::vector<std::int64_t> timed_before_ns{0};
  for (const CallSpan& span : spans)
    timed_before_ns.push_back(timed_before_ns.back() + span.end_ns - span.start_ns);
  TimedStacks stacks{.wall_s = 1e-9 * static_cast<double>(timed_before_ns.back()),
                     .lost_samples = recording.lost};
  for (const auto& [process, files] : recording.files) {
    const auto known = unwinders_.find(process);
    if (known != unwinders_.end() && known->second.files() != files) unwinders_.erase(known);
    unwinders_.try_emplace(process, files, binaries_);
  }

  // The samples that arrived stand for those that were lost.
  const double weight_s =
      1e-9 * (1 + static_cast<double>(recording.lost) /
                      static_cast<double>(std::max<std::size_t>(recording.samples.size(), 1)));
  std::vector<StackSample> working;
  std::set<const Unwinder*> used;
  for (const RawSample& sample : recording.samples) {
    const auto span = std::partition_point(spans.begin(), spans.end(), [&](const CallSpan& each) {
      return each.end_ns < sample.time_ns;
    });
    const auto unwinder = unwinders_.find(sample.process);
    if (span == spans.end() || span->start_ns > sample.time_ns || unwinder == unwinders_.end())
      continue;
    ++stacks.samples;
    used.insert(&unwinder->second);
    Stack stack = unwinder->second.unwind(sample);
    if (is_waiting(stack)) continue;
    working.push_back({timed_before_ns[span - spans.begin()] + sample.time_ns - span->start_ns,
                       weight_s * static_cast<double>(sample.weight_ns), sample.thread,
                       std::move(stack)});
  }
  for (const Unwinder* unwinder : used) {
    for (const LoadedFile& file : unwinder->files()) stacks.files.insert(file.path);
  }
  share_wall_time(std::move(working), recording.period_ns, cpus_, stacks);
  return stacks;
}

}  // namespace pixbench
