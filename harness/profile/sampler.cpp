#include "harness/profile/sampler.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <ctime>
#include <set>

#include <fmt/format.h>
#include <sys/eventfd.h>

#include "harness/profile/process_state.h"

namespace pixbench {
namespace {

// A sample costs about 10 µs in a virtual machine, and a signal more than that. The periods are odd
// so that they keep in step with no other timer.
constexpr std::int64_t dense_period_ns = 397'000;
constexpr std::int64_t usual_period_ns = 997'000;
// A benchmark may exit after a moment, so the first collections come sooner.
constexpr int first_collection_ms = 4;
constexpr int collection_interval_ms = 40;
constexpr int most_attempts_to_attach = 5;
// Each sample holds a copy of a stack.
constexpr std::size_t most_kept_samples = 40'000;

std::string timer_refusal(int error) {
  return fmt::format("timer_create failed: {}", std::strerror(error));
}

/// Returns why the system forbids this kind of sampler, or nothing.
std::optional<std::string> sampler_refusal(SamplerKind kind) {
  if (kind == SamplerKind::timer) {
    sigevent event{.sigev_notify = SIGEV_NONE};
    timer_t timer{};
    if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0) return timer_refusal(errno);
    timer_delete(timer);
    return std::nullopt;
  }
  try {
    const PerfSampling trial({gettid()}, usual_period_ns);
    return std::nullopt;
  } catch (const CannotProfile& refusal) {
    return refusal.what();
  }
}

}  // namespace

SamplerKind choose_sampler(std::optional<SamplerKind> asked) {
  std::string causes;
  for (const SamplerKind kind : {SamplerKind::perf, SamplerKind::timer}) {
    if (asked.value_or(kind) != kind) continue;
    const std::optional<std::string> refusal = sampler_refusal(kind);
    if (!refusal) return kind;
    causes += (causes.empty() ? "" : ", and ") + *refusal;
  }
  throw CannotProfile(fmt::format("this system forbids profiling ({})", causes));
}

Sampler::Sampler(const SamplerSettings& settings, bool is_benchmark)
    : kind_(settings.kind),
      period_ns_(settings.is_dense ? dense_period_ns : usual_period_ns),
      is_benchmark_(is_benchmark) {
  if (kind_ == SamplerKind::timer || is_benchmark)
    probe_.emplace(kind_ == SamplerKind::timer ? period_ns_ : 0, is_benchmark);
}

std::vector<std::string> Sampler::environment() const {
  return probe_ ? probe_->environment() : std::vector<std::string>();
}

void Sampler::attach(int group) {
  // A process that starts between the listing and the opening of the events would not be sampled.
  processes_ = processes_in_group(group);
  for (int attempt = 0; kind_ == SamplerKind::perf && attempt < most_attempts_to_attach;
       ++attempt) {
    const std::vector<int> listed = threads();
    perf_.emplace(listed, period_ns_);
    processes_ = processes_in_group(group);
    if (threads() == listed) break;
  }
}

std::vector<int> Sampler::threads() const {
  std::vector<int> all;
  for (const int process : processes_) {
    const std::vector<int> own = threads_of(process);
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

void Sampler::start() {
  recording_ = {.period_ns = period_ns_};
  if (perf_) perf_->enable(true);
  if (probe_) probe_->settings().is_recording = true;
  if (!perf_ && !is_benchmark_) return;
  stop_event_ = Descriptor(checked(eventfd(0, EFD_CLOEXEC), "making an event"));
  collector_ = std::jthread([this](const std::stop_token& stop) {
    const std::stop_callback wake(stop, [this] { eventfd_write(stop_event_.get(), 1); });
    std::vector<pollfd> sources = perf_ ? perf_->buffers() : std::vector<pollfd>();
    sources.push_back({stop_event_.get(), POLLIN, 0});
    for (int wait_ms = first_collection_ms; !stop.stop_requested();
         wait_ms = std::min(wait_ms + 1, collection_interval_ms)) {
      poll(sources.data(), sources.size(), is_benchmark_ ? wait_ms : -1);
      std::erase_if(sources, [](const pollfd& source) { return (source.revents & POLLHUP) != 0; });
      if (!stop.stop_requested()) collect();
    }
  });
  // While this thread starts, it would push the program's threads onto one CPU.
  if (!is_benchmark_) std::this_thread::sleep_for(std::chrono::microseconds(300));
}

/// A benchmark has exited by the end of its recording, so its files are noted while it runs.
void Sampler::collect() {
  std::deque<RawSample>& samples = recording_.samples;
  const std::size_t earlier = samples.size();
  if (perf_) perf_->drain(recording_);
  if (probe_) probe_->drain(recording_);
  std::set<int> sampled;
  for (std::size_t i = earlier; i < samples.size(); ++i) sampled.insert(samples[i].process);
  for (const int process : sampled) {
    if (std::vector<LoadedFile> files = loaded_files(process); !files.empty())
      recording_.files[process] = std::move(files);
    recording_.private_bytes = std::max(recording_.private_bytes, peak_private_bytes_of(process));
  }
  if (samples.size() <= most_kept_samples) return;
  if (recording_.period_ns > period_ns_) thin_samples(recording_, recording_.period_ns);
  if (4 * samples.size() > 3 * most_kept_samples)
    thin_samples(recording_, 2 * recording_.period_ns);
}

Recording Sampler::stop() {
  collector_ = {};
  if (perf_) perf_->enable(false);
  if (probe_) probe_->settings().is_recording = false;
  collect();
  if (recording_.period_ns > period_ns_) thin_samples(recording_, recording_.period_ns);
  if (kind_ == SamplerKind::timer) {
    if (!probe_->settings().is_loaded)
      throw CannotProfile(
          "the timer signal needs a preloaded library, and this program did not load it, as a "
          "statically linked one cannot");
    if (const int error = probe_->settings().timer_error)
      throw CannotProfile(fmt::format("this system forbids profiling ({})", timer_refusal(error)));
  }
  return std::move(recording_);
}

}  // namespace pixbench
