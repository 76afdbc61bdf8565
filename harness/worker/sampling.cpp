#include "harness/worker/sampling.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <span>

#include <fmt/format.h>

namespace pixbench {
namespace {

// In a shorter call, reading the clock and a single interrupt are a visible share of the time.
constexpr double shortest_unbatched_s = 20e-6;
constexpr double batch_s = 200e-6;
// This is long enough for the threads to wake and spread over the cores.
constexpr double host_warm_up_s = 2e-3;
// A coarse clock may report no time at all for a call.
constexpr double shortest_call_s = 1e-8;

/// Throwing this ends a block.
struct FailedCall {
  Outcome outcome;
};

std::optional<std::string> device_fault(Device& device, std::int64_t call) {
  const std::optional<std::string> fault = device.take_fault();
  return fault ? std::optional(fmt::format("in call {}, {}", call, *fault)) : std::nullopt;
}

/// The driver finds a change to the host's inputs, but cannot see a device's.
Outcome check_device_inputs(Device& device) {
  return device.inputs_differ() ? changed_input(device.count_calls(0)) : Outcome{};
}

/// Makes the calls of one block, and has each one checked.
class BlockCalls {
 public:
  BlockCalls(Device& device, const Kernel& kernel, const SampleRequest& request,
             CallChecker* checker)
      : device_(device),
        kernel_(kernel),
        request_(request),
        checker_(request.switching ? checker : nullptr),
        watcher_(!request.switching && request.count == 1 && !request.warm_up ? checker : nullptr) {
  }

  /// Returns the shortest time of a call. It decides only by the device's clock, so that processes
  /// which share a clock make the same number of calls.
  double warm_up() {
    double left_s = device_.uses_host_clock() ? host_warm_up_s : 0;
    double best_s = std::numeric_limits<double>::infinity();
    for (std::int64_t calls = 1; calls > 0;) {
      const auto count = static_cast<double>(calls);
      const double call_s = std::max(*time(calls, false) / count, shortest_call_s);
      best_s = std::min(best_s, call_s);
      left_s -= call_s * count;
      calls = std::llround(std::min(2 * count, std::ceil(left_s / best_s)));
    }
    return best_s;
  }

  std::vector<double> samples(std::int64_t batch) {
    if (checker_ != nullptr) {
      std::mt19937_64 random(~std::uint64_t{request_.switching->seed});
      call_compared_in_full_ = device_.count_calls(0) + 1 +
                               static_cast<std::int64_t>(random() % (request_.count * batch));
    }
    std::vector<double> samples_s;
    while (std::ssize(samples_s) < request_.count) {
      if (const std::optional<double> seconds = time(batch, true))
        samples_s.push_back(*seconds / static_cast<double>(batch));
    }
    return samples_s;
  }

  CallSpans take_spans() { return std::move(spans_); }

 private:
  /// Returns the total time of the calls, or nothing if the clock was disturbed.
  std::optional<double> time(std::int64_t calls, bool is_sample) {
    if (checker_ == nullptr || request_.switching->check == CallCheck::batch)
      return time_on_one_input(calls, is_sample);
    double total_s = 0;
    for (std::int64_t call = 0; call < calls; ++call) {
      const std::optional<double> seconds = time_on_one_input(1, is_sample);
      if (!seconds) return std::nullopt;
      total_s += *seconds;
    }
    return total_s;
  }

  std::optional<double> time_on_one_input(std::int64_t calls, bool is_sample) {
    if (checker_ != nullptr) checker_->spoil_outputs();
    if (watcher_ != nullptr) watcher_->watch_outputs();
    if (is_sample && request_.cache == CacheState::cold) device_.flush_caches();
    // The input changes last, so that a thread which watches it has no time to work ahead.
    if (checker_ != nullptr) checker_->switch_input();
    const std::optional<double> seconds =
        is_sample ? device_.time_sample(kernel_, calls) : device_.time_calls(kernel_, calls);

    if (is_sample && request_.records_spans && device_.last_span())
      spans_.push_back(*device_.last_span());
    const std::int64_t call = device_.count_calls(calls);
    std::optional<std::string> fault = device_fault(device_, call);
    if (!fault && checker_ != nullptr)
      fault = checker_->check(call, call == call_compared_in_full_);
    if (!fault && watcher_ != nullptr) fault = watcher_->check_outputs_rest(call);
    // A call whose time was lost may have filled a cache, so it counts as the quickest possible.
    if (checker_ != nullptr) checker_->note_time(seconds.value_or(0) / static_cast<double>(calls));
    if (device_.anywhere(fault.has_value()))
      throw FailedCall{fault ? Outcome{Status::wrong, *fault}
                             : Outcome::skip("a call failed its check on another rank")};
    return seconds;
  }

  Device& device_;
  const Kernel& kernel_;
  const SampleRequest& request_;
  CallChecker* checker_;
  /// A single call without switching may have an input from the driver, which compares its output
  /// too late to see a thread that outlives the call.
  CallChecker* watcher_;
  std::int64_t call_compared_in_full_ = 0;
  CallSpans spans_;
};

}  // namespace

Reply run_once(Device& device, const Kernel& kernel) {
  device.upload_outputs();
  const double seconds = device.time_calls(kernel, 1);
  const std::int64_t call = device.count_calls(1);
  if (const auto fault = device_fault(device, call)) return {{Status::wrong, *fault}};
  device.download_outputs();
  if (Outcome inputs = check_device_inputs(device); !inputs.ok()) return {std::move(inputs)};
  return {.measured = {.samples_s = {seconds}}, .calls = call, .traffic = device.last_traffic()};
}

Reply take_samples(Device& device, const Kernel& kernel, const SampleRequest& request,
                   CallChecker* checker) {
  if (!request.switching) {
    // The driver may have written another input since the last request.
    device.upload_inputs();
  } else if (checker != nullptr) {
    checker->begin_block(*request.switching);
  } else {
    throw InputError("there are no alternates to switch among");
  }
  device.upload_outputs();

  Reply reply;
  try {
    BlockCalls calls(device, kernel, request, checker);
    const double call_s = request.warm_up ? calls.warm_up() : shortest_unbatched_s;
    // A cold cache rules out batches, since only the first call of a batch would find it cold.
    if (device.uses_host_clock() && call_s < shortest_unbatched_s &&
        request.cache == CacheState::warm)
      reply.measured.batch = std::llround(batch_s / call_s);
    reply.measured.samples_s = calls.samples(reply.measured.batch);
    reply.call_spans = calls.take_spans();
  } catch (const FailedCall& failure) {
    reply.outcome = failure.outcome;
  }
  if (request.switching) {
    reply.last_input = checker->end_block();
    reply.new_input_s = checker->quickest_new_input_s();
  }
  if (reply.outcome.ok()) reply.outcome = check_device_inputs(device);
  if (!reply.outcome.ok()) return {.outcome = reply.outcome, .calls = device.count_calls(0)};

  reply.measured.counters = device.counters();
  reply.measured.knobs = device.knobs().used();
  device.add_measurements(reply.measured);
  reply.device = device.finish_block();
  reply.calls = device.count_calls(0);
  return reply;
}

Reply sample_fastest(Device& device, std::span<const Kernel> kernels,
                     const SampleRequest& request) {
  Reply fastest = take_samples(device, kernels.front(), request);
  for (const Kernel& kernel : kernels.subspan(1)) {
    if (!fastest.outcome.ok()) break;
    Reply next = take_samples(device, kernel, request);
    if (!next.outcome.ok() || next.measured.best_s() < fastest.measured.best_s())
      fastest = std::move(next);
  }
  return fastest;
}

}  // namespace pixbench
