#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "harness/measure/case_buffers.h"
#include "harness/measure/switching.h"
#include "harness/model/result.h"

namespace pixbench {

/// A call this long refills the caches many times over, and so needs no warm-up.
inline constexpr double longest_warmed_call_s = 0.25;

/// One block of samples, as a command's policy chooses it.
struct SampleBlock {
  int count = 1;
  bool warm_up = true;
  /// Set this to have the driver compare the last call's outputs, so that `finish` needs no extra
  /// call.
  bool checked = false;
  /// The default is the method of the runner's configuration.
  std::optional<TimingMethod> method;
  /// The default suits the runner's quickest call.
  std::optional<Switching> switching;
  /// The default is that of the runner's configuration.
  std::optional<CacheState> cache;
  /// Set this to get `last_call_spans`.
  bool records_spans = false;
};

/// Prepares, checks and times one variant on one case. Every command runs variants through this
/// class, and supplies only its policy: the order, the CPUs and the number of samples.
///
/// The steps are `start`, any number of `sample`, and `finish`. The worker is paused after each, so
/// that its idle threads take no CPU from another variant. After a failure or a skip the remaining
/// steps do nothing, and `outcome` says why. Every step may throw `Interrupted`.
class VariantRunner {
 public:
  /// `the_case` must have the same `pixels_key` as the case of `buffers`. A worker process with no
  /// other owner ends with this object, or at `release`.
  VariantRunner(std::shared_ptr<Endpoint> worker, std::string variant, Case the_case,
                RunConfig config, CaseBuffers& buffers);

  /// Prepares the variant, binds its buffers, and checks one call.
  void start();

  /// Checks one more call, with the guard page after the last pixel instead of before the first.
  /// No sample may follow.
  void check_at_other_end();

  /// Returns the block's samples, or nothing if the outcome is no longer ok. They may be reported
  /// only if the outcome is still ok after `finish`.
  std::optional<Measurement> sample(const SampleBlock& block);

  /// Has the worker read its inputs again, as an older one on a device does only when it binds.
  void bind_again();

  /// Checks one more call, unless the driver compared the outputs of the last one.
  void finish();

  /// Prepares the variant and calls it once, in place of all the steps above. Nothing is checked.
  void run_unchecked();

  /// Fails the variant for something that another process of it showed.
  void refuse(Outcome outcome) { outcome_ = std::move(outcome); }

  /// Keeps a very long run from holding all of its samples.
  void forget_samples() { measured_.samples_s.clear(); }

  void release() { worker_.reset(); }

  [[nodiscard]] const Outcome& outcome() const { return outcome_; }
  [[nodiscard]] const RunConfig& config() const { return config_; }
  [[nodiscard]] const Plan& plan() const { return case_.plan; }
  [[nodiscard]] const Deviation& deviation() const { return deviation_; }
  [[nodiscard]] std::size_t samples_taken() const { return measured_.samples_s.size(); }
  [[nodiscard]] CallCheck call_check() const { return measured_.call_check; }

  /// Returns the knob values that the variant used in its samples.
  [[nodiscard]] const KnobValues& knobs() const { return measured_.knobs; }

  /// Returns what the knobs' trials chose when the variant was last prepared.
  [[nodiscard]] const KnobValues& trial_choices() const { return trial_choices_; }

  /// Returns true if the variant failed the check in `start`, which `pixbench check` can reproduce.
  [[nodiscard]] bool failed_first_check() const { return failed_first_check_; }

  /// Returns the shortest call so far, the first check's included. It is for pacing, not reporting.
  [[nodiscard]] double quickest_call_s() const { return quickest_call_s_; }

  /// Returns the shortest of the calls that were the first on an alternate, if there were any.
  [[nodiscard]] std::optional<double> quickest_new_input_s() const { return new_input_s_; }

  /// Returns the part of the last block's round trip that was in no sample, and its number of
  /// calls.
  [[nodiscard]] double untimed_s() const { return untimed_s_; }
  [[nodiscard]] std::int64_t calls_in_last_block() const { return calls_in_last_block_; }

  /// Returns when the calls of the last block that recorded spans ran. An older worker does not
  /// say, and so its samples are taken to fill the end of the round trip.
  [[nodiscard]] const CallSpans& last_call_spans() const { return last_call_spans_; }

  /// Returns what an emulator counted in the last call, if the configuration asked for that.
  [[nodiscard]] const std::optional<Traffic>& traffic() const { return traffic_; }

  /// Returns the state of the device in the best sample, with any throttling in any sample.
  [[nodiscard]] const std::optional<DeviceState>& device_state() const { return device_; }

  /// Returns the name of the clock that took the samples.
  [[nodiscard]] std::string clock() const { return device_ ? device_->clock : "wall"; }

  /// Copies all that was measured into `result`. Throws `std::logic_error` unless the outcome is ok
  /// and the last call was checked.
  void report_times(Result& result) const;

 private:
  void prepare_and_bind();
  CheckedReply ask(const Request& request, bool checked);
  void begin_timing();
  void keep(const Reply& reply);

  std::shared_ptr<Endpoint> worker_;
  std::string variant_;
  Case case_;
  RunConfig config_;
  BufferAccess& buffers_;
  bool checks_clock_;
  FloorCheck floor_check_;

  Outcome outcome_;
  KnobValues trial_choices_;
  bool failed_first_check_ = false;
  bool timing_has_begun_ = false;
  bool last_call_was_checked_ = false;
  Deviation deviation_;
  double quickest_call_s_ = std::numeric_limits<double>::infinity();
  std::optional<double> first_call_s_;
  std::optional<double> new_input_s_;
  double throttled_s_ = 0;
  double untimed_s_ = 0;
  std::int64_t calls_ = 0;
  std::int64_t calls_in_last_block_ = 0;
  CallSpans last_call_spans_;
  Measurement measured_;
  std::optional<DeviceState> device_;
  std::optional<JobReport> job_;
  std::optional<Traffic> traffic_;
};

}  // namespace pixbench
