#include "harness/measure/variant_runner.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "harness/base/lists.h"
#include "harness/platform/cgroup.h"
#include "harness/platform/clock.h"
#include "harness/protocol/client.h"

namespace pixbench {

VariantRunner::VariantRunner(std::shared_ptr<Endpoint> worker, std::string variant, Case the_case,
                             RunConfig config, CaseBuffers& buffers)
    : worker_(std::move(worker)),
      variant_(std::move(variant)),
      case_(std::move(the_case)),
      config_(std::move(config)),
      buffers_(buffers.owned_by(config_.buffer_owner)),
      checks_clock_(!clock_is_simulated()),
      floor_check_(case_.plan, config_.execution),
      outcome_(config_.outcome) {}

void VariantRunner::prepare_and_bind() {
  // Check the memory first, because preparing a variant may allocate in proportion to the image.
  if (outcome_.ok()) outcome_ = buffers_.has_room();
  if (!outcome_.ok()) return;
  const Reply reply =
      prepare_variant(*worker_, case_, variant_, config_.execution, config_.heap_offset);
  outcome_ = reply.outcome;
  trial_choices_ = reply.trial_choices;
  if (outcome_.ok()) outcome_ = buffers_.bind(*worker_, config_.arrangement, Anchor::start);
  if (!outcome_.ok()) worker_->pause();
}

CheckedReply VariantRunner::ask(const Request& request, bool checked) {
  CheckedReply answer = buffers_.ask(*worker_, request, config_.arrangement, checked);
  last_call_was_checked_ = checked;
  deviation_.add(answer.deviation);
  calls_in_last_block_ = answer.reply.calls - std::exchange(calls_, answer.reply.calls);
  outcome_ = answer.reply.outcome;
  if (outcome_.status == Status::wrong && timing_has_begun_)
    outcome_.reason.insert(0, "right at first, but wrong after timing: ");
  if (outcome_.ok() && checks_clock_ && config_.checks_calls)
    outcome_ = check_time_span(answer.reply, answer.trip);
  traffic_ = std::move(answer.reply.traffic);
  if (outcome_.ok() && !traffic_ && config_.execution.device() != nullptr &&
      config_.execution.device()->counts_traffic)
    outcome_ = Outcome::skip("its worker is too old to count traffic");
  if (outcome_.ok()) quickest_call_s_ = std::min(quickest_call_s_, answer.reply.measured.best_s());
  return answer;
}

void VariantRunner::start() {
  prepare_and_bind();
  // The reference is slow, so it runs only once a variant has accepted the case.
  if (!outcome_.ok()) return;
  outcome_ = buffers_.compute_expected(config_.method == TimingMethod::switched_inputs);
  if (!outcome_.ok()) return worker_->pause();
  ask(RunRequest{}, true);
  failed_first_check_ = outcome_.failed();
  if (!outcome_.ok()) return;
  first_call_s_ = quickest_call_s_;
  if (config_.repeats_first_call) ask(RunRequest{}, true);
}

void VariantRunner::check_at_other_end() {
  if (!outcome_.ok() || !buffers_.can_anchor_at_end()) return;
  outcome_ = buffers_.bind(*worker_, config_.arrangement, Anchor::end);
  if (!outcome_.ok()) return worker_->pause();
  ask(RunRequest{}, true);
}

void VariantRunner::bind_again() {
  if (!outcome_.ok()) return;
  outcome_ = buffers_.bind(*worker_, config_.arrangement, Anchor::start);
  worker_->pause();
}

void VariantRunner::begin_timing() {
  timing_has_begun_ = true;
  if (config_.method == TimingMethod::switched_inputs)
    outcome_ = buffers_.share_alternates(*worker_, config_.arrangement);
  if (!outcome_.ok() || !checks_clock_ || !config_.audits_clock) return;
  const Outcome audit = audit_clock([this](int samples) -> std::optional<BlockTimes> {
    const CheckedReply answer = ask(SampleRequest{.count = samples, .warm_up = false}, false);
    if (!outcome_.ok()) return std::nullopt;
    return BlockTimes{answer.reply.measured.total_s(), answer.trip.seconds()};
  });
  if (outcome_.ok()) outcome_ = audit;
}

std::optional<Measurement> VariantRunner::sample(const SampleBlock& block) {
  if (outcome_.ok() && !timing_has_begun_) begin_timing();
  if (!outcome_.ok()) return std::nullopt;
  const TimingMethod method = block.method.value_or(config_.method);
  SampleRequest request{block.count, block.warm_up, block.cache.value_or(config_.cache)};
  request.records_spans = block.records_spans;
  if (method == TimingMethod::switched_inputs)
    request.switching =
        block.switching.value_or(switching_for(plan(), quickest_call_s_, quickest_call_s_));

  const double throttled_before_s = throttled_seconds();
  CheckedReply answer = ask(request, block.checked);
  throttled_s_ += throttled_seconds() - throttled_before_s;
  Measurement& measured = answer.reply.measured;
  if (outcome_.ok() && checks_clock_) {
    outcome_ = floor_check_.check(measured.best_s());
    if (!outcome_.ok() && calls_ > 0)
      outcome_.reason.insert(0, "up to call " + std::to_string(calls_) + ", ");
  }
  if (!outcome_.ok()) return std::nullopt;

  // A simulated clock can make the samples longer than the round trip.
  untimed_s_ = std::max(0.0, answer.trip.seconds() - measured.total_s());
  if (block.records_spans) {
    const std::int64_t end_ns = answer.trip.received_ns;
    last_call_spans_ = std::move(answer.reply.call_spans);
    if (last_call_spans_.empty())
      last_call_spans_.push_back({end_ns - std::llround(1e9 * measured.total_s()), end_ns});
  }
  // These two say what the driver asked for, whatever the worker says.
  measured.timing_method = method;
  measured.call_check = request.switching ? request.switching->check : CallCheck::none;
  if (measured.call_check == CallCheck::batch && measured.batch == 1)
    measured.call_check = CallCheck::full;
  keep(answer.reply);
  return measured;
}

void VariantRunner::keep(const Reply& reply) {
  if (reply.device) {
    DeviceState other = device_.value_or(*reply.device);
    device_ = reply.device;
    if (samples_taken() > 0 && measured_.best_s() < reply.measured.best_s())
      std::swap(*device_, other);
    add_new(device_->throttling, other.throttling);
    device_->launch_gaps_hidden &= other.launch_gaps_hidden;
  }
  if (reply.job) {
    // The ranks' times belong to the best sample, which may be in an earlier block.
    JobReport report = *reply.job;
    if (job_ && measured_.best_s() < reply.measured.best_s())
      report.state.per_rank = job_->state.per_rank;
    job_ = std::move(report);
  }
  if (reply.new_input_s) new_input_s_ = reply.new_input_s;
  measured_.add_block(reply.measured);
}

void VariantRunner::finish() {
  if (outcome_.ok() && !last_call_was_checked_) ask(RunRequest{}, true);
}

void VariantRunner::run_unchecked() {
  prepare_and_bind();
  if (outcome_.ok()) ask(RunRequest{}, false);
}

void VariantRunner::report_times(Result& result) const {
  if (!outcome_.ok() || !last_call_was_checked_)
    throw std::logic_error(variant_ + " has no time, since its last call did not pass a check");
  result.max_error = deviation_.max_error;
  result.outliers = deviation_.outliers;
  result.measured = measured_;
  result.first_call_s = first_call_s_;
  result.throttled_s = throttled_s_;
  if (device_) {
    result.device_state = *device_;
    result.clock = device_->clock;
  }
  if (job_) {
    result.job = job_->state;
    result.threads_used = job_->threads;
    result.floor_s = job_->floor_s;
  }
}

}  // namespace pixbench
