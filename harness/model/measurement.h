// What a worker measures. These structs travel whole from the worker to the stored result, so a new
// field needs only its declaration here and the code that measures it.

#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <pixbench/knob.h>

#include "harness/model/field.h"

namespace pixbench {

/// Accepts times from a picosecond to some decades.
inline bool is_plausible_time(double seconds) { return seconds >= 1e-12 && seconds <= 1e9; }

/// What the input is from one timed call to the next.
enum class TimingMethod {
  /// Every call has the same input. Results that name no method were timed in this way.
  repeated_input,
  /// The worker's harness switches among a few inputs.
  switched_inputs,
  /// The driver gives each call an input that the process has never seen.
  unseen_inputs,
};

inline constexpr std::array<std::string_view, 3> timing_method_names{
    "repeated_input", "switched_inputs", "unseen_inputs"};

inline std::string timing_method_name(TimingMethod method) {
  return std::string(timing_method_names.at(static_cast<std::size_t>(method)));
}

/// How the output of a timed call is checked, from the most thorough way to the least.
enum class CallCheck {
  full,
  /// Every call is checked at random places, and one call of each block in full.
  places,
  /// The calls of a batch have one input, and only the last of them is checked.
  batch,
  /// Only the calls before and after the samples are checked.
  none,
};

inline constexpr std::array<std::string_view, 4> call_check_names{"full", "places", "batch",
                                                                  "none"};

/// The values that are measured on the CPU and on every other device.
struct Measurement {
  std::vector<double> samples_s;
  std::int64_t batch = 1;
  std::map<std::string, double> counters;
  TimingMethod timing_method = TimingMethod::repeated_input;
  CallCheck call_check = CallCheck::none;
  KnobValues knobs;
  std::optional<double> cpus_used;
  bool allocates_output = false;

  /// Samples accumulate, and the largest batch and the weakest check are kept. Any other field
  /// takes the newest value.
  void add_block(Measurement block) {
    if (!samples_s.empty()) block.call_check = std::max(block.call_check, call_check);
    samples_s.insert(samples_s.end(), block.samples_s.begin(), block.samples_s.end());
    block.samples_s = std::move(samples_s);
    block.batch = std::max(block.batch, batch);
    *this = std::move(block);
  }

  /// Returns the time of all calls in all samples together.
  [[nodiscard]] double total_s() const {
    double sum = 0;
    for (const double seconds : samples_s) sum += seconds;
    return sum * static_cast<double>(batch);
  }

  /// There must be at least one sample.
  [[nodiscard]] double best_s() const {
    return *std::min_element(samples_s.begin(), samples_s.end());
  }
};

void visit_fields(Is<Measurement> auto& measured, auto&& visit) {
  visit(required({"samples_s", "s", "The time of one call in each sample, in the order taken.",
                  R"({"minItems": 1, "items": {"exclusiveMinimum": 0}})"}),
        measured.samples_s);
  visit({"batch", "calls", "The calls in each sample. The sample is their mean.",
         R"({"minimum": 1})"},
        measured.batch);
  visit({"counters", "", "The figures that the variant reports about itself."}, measured.counters);
  visit({"timing_method", "",
         "`switched_inputs`, or `repeated_input` if every call had the same input, which is also "
         "what a result without this field means."},
        measured.timing_method);
  visit({"call_check", "",
         "How each timed call was checked, at the least: in `full`, at random `places`, once for "
         "each `batch`, or `none`."},
        measured.call_check);
  visit({"knobs", "", "The value of each knob that the variant read, as text."}, measured.knobs);
  visit({"cpus_used", "CPUs",
         "The CPU time of a Python variant's calls divided by their duration. Otherwise null."},
        measured.cpus_used);
  visit({"allocates_output", "", "True if each call returned a new output, and so allocated it."},
        measured.allocates_output);
}

/// What a device other than the host's CPU adds to a measurement.
struct DeviceState {
  std::string clock;
  double upload_s = 0;
  double download_s = 0;
  bool launch_gaps_hidden = false;
  std::optional<double> launch_s;
  std::optional<double> enqueue_s;
  std::optional<int> core_mhz;
  std::optional<int> memory_mhz;
  std::vector<std::string> throttling;
};

/// A result stores `clock` among the fields of its case, because a failed result has one too.
void visit_device_measurements(Is<DeviceState> auto& state, auto&& visit) {
  visit({"upload_s", "s", "The time to copy the inputs to the device. No sample includes it."},
        state.upload_s);
  visit({"download_s", "s", "The time to copy the outputs back. No sample includes it."},
        state.download_s);
  visit(
      {"launch_gaps_hidden", "", "Whether each call was fully enqueued before its clock started."},
      state.launch_gaps_hidden);
  visit({"launch_s", "s", "The time of an empty kernel, which every sample includes."},
        state.launch_s);
  visit({"enqueue_s", "s", "The least time that the host took to enqueue a call."},
        state.enqueue_s);
  visit({"core_mhz", "MHz", "The GPU's core clock in the best sample."}, state.core_mhz);
  visit({"memory_mhz", "MHz", "The GPU's memory clock in the best sample."}, state.memory_mhz);
  visit({"throttling", "", "The reasons for which the GPU lowered its clocks."}, state.throttling);
}

void visit_fields(Is<DeviceState> auto& state, auto&& visit) {
  visit({"clock"}, state.clock);
  visit_device_measurements(state, visit);
}

/// One rank's part in a job's best sample.
struct RankState {
  std::int64_t first_row = 0;
  std::int64_t rows = 0;
  double compute_s = 0;
  double waiting_s = 0;
  std::int64_t peak_bytes = 0;
};

void visit_fields(Is<RankState> auto& rank, auto&& visit) {
  constexpr const char* not_negative = R"({"minimum": 0})";
  visit(required({"first_row", "", "The first row of its band.", not_negative}), rank.first_row);
  visit(required({"rows", "", "The height of its band.", not_negative}), rank.rows);
  visit(required({"compute_s", "s", "The time that it computed.", not_negative}), rank.compute_s);
  visit(required({"waiting_s", "s",
                  "The time that it waited for messages and for the slowest rank.", not_negative}),
        rank.waiting_s);
  visit(required(
            {"peak_bytes", "bytes", "Its greatest resident memory, including the expected rows."}),
        rank.peak_bytes);
}

/// What an MPI job adds to a measurement.
struct JobState {
  std::vector<RankState> per_rank;
  std::string output_hash;
};

void visit_fields(Is<JobState> auto& job, auto&& visit) {
  visit({"per_rank", "", "Each rank's part in the best sample."}, job.per_rank);
  visit({"output_hash", "", "A hash of the output, which does not depend on the number of ranks."},
        job.output_hash);
}

}  // namespace pixbench
