#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <pixbench/parameter.h>
#include <pixbench/sweep.h>
#include <pixbench/view.h>

#include "harness/base/outcome.h"
#include "harness/model/measurement.h"

namespace pixbench {

inline constexpr std::string_view unchecked_role = "unchecked";

/// One variant on one case. `visit_subject_fields` and `visit_outcome_fields` explain the members.
struct Result {
  std::string case_label;
  std::string variant;
  std::string role;
  std::string idea;
  std::string worker;

  std::string algorithm;
  int revision = 1;
  std::string reference = "implementation";
  Shape shape;
  ParamValues params;
  std::vector<std::string> changed_params;
  std::string dataset;
  std::string conversion;
  std::string input_hash;
  std::optional<int> threads;
  std::optional<int> threads_used;
  std::optional<int> ranks;
  std::optional<std::string> isa_asked;
  std::optional<std::string> isa;
  KnobValues knobs_asked;
  KnobValues knobs_given;
  std::optional<int> device;
  std::string device_name;
  bool device_is_cpu = false;
  std::int64_t bytes = 0;
  double operations = 0;
  bool volume = false;
  std::string clock = "wall";
  std::string cache = "warm";

  Outcome outcome;
  std::string replay;

  double max_error = 0;
  double outliers = 0;
  Measurement measured;
  std::optional<double> first_call_s;
  int samples_asked = 0;
  std::optional<double> floor_s;
  double throttled_s = 0;
  DeviceState device_state;
  JobState job;

  /// Returns true for a result from Google Benchmark, which has a name and no case.
  [[nodiscard]] bool imported() const { return role == unchecked_role; }
  [[nodiscard]] bool checked() const { return !imported() && reference != "none"; }

  /// Returns the pixel count for rates. Planes multiply it only in a volume, not when they are
  /// channels.
  [[nodiscard]] double pixels() const {
    return static_cast<double>(shape.width) * static_cast<double>(shape.height) *
           static_cast<double>(volume ? shape.planes : 1);
  }

  [[nodiscard]] bool has(const Field& field) const {
    switch (field.when) {
      case When::always:
        return true;
      case When::on_device:
        return device.has_value();
      case When::ok:
        return outcome.ok();
      case When::ok_on_device:
        return outcome.ok() && device;
      case When::ok_on_ranks:
        return outcome.ok() && ranks;
      case When::not_ok:
        return !outcome.ok();
      case When::failed:
        break;
    }
    return outcome.failed();
  }
};

/// Visits the fields that say which variant ran on which case. A gate's verdicts have them too.
void visit_subject_fields(Is<Result> auto& result, auto&& visit) {
  constexpr const char* positive = R"({"minimum": 1})";
  visit(required({"case", "", "A label for people, not to be parsed."}), result.case_label);
  visit(required({"variant", "",
                  "The name, as `algorithm/backend/schedule`, or an imported benchmark's."}),
        result.variant);
  visit({"role", "", "`reference`, `tuned`, `peer`, `baseline`, or `unchecked` for an import."},
        result.role);
  visit({"idea", "", "The variant's own description."}, result.idea);
  visit(required({"worker", "", "The worker that holds the variant."}), result.worker);
  visit(required({"algorithm", "", "The algorithm's name."}), result.algorithm);
  visit(required({"revision", "", "The suite's revision. Times compare only within one."}),
        result.revision);
  if (!result.imported()) {
    visit({"reference", "",
           "What the output was compared with: an `implementation`, the `generator` itself under a "
           "plain schedule, or `none`, which makes the result unchecked."},
          result.reference);
  }
  visit(required({"type", "", "The input's pixel type."}), result.shape.type);
  visit(required({"width", "pixels", "The input's width.", positive}), result.shape.width);
  visit(required({"height", "pixels", "The input's height.", positive}), result.shape.height);
  visit(required({"planes", "", "The input's planes.", positive}), result.shape.planes);
  visit(required({"params", "", "The value of every parameter."}), result.params);
  visit({"changed_params", "", "The parameters that are not at their defaults."},
        result.changed_params);
  visit(required({"dataset", "", "The name of the dataset or the image file."}), result.dataset);
  visit({"conversion", "", "What was done to an image file's pixels, or empty."},
        result.conversion);
  visit(required({"input_hash", "", "A hash of the inputs. Empty if they did not fit in memory."}),
        result.input_hash);
  visit(required({"threads", "", "The threads asked for, or `all`. Null on a device.",
                  R"({"type": null, "anyOf": [{"type": "integer", "minimum": 1},
                                              {"const": "all"}, {"type": "null"}]})"}),
        result.threads);
  visit({"threads_used", "", "The threads that ran."}, result.threads_used);
  visit({"ranks", "", "The ranks of an MPI job. The thread counts are then per rank.", positive},
        result.ranks);
  visit({"isa_asked", "", "The value of `--isa`."}, result.isa_asked);
  visit(
      required({"isa", "", "The instruction set that ran. Null if the variant offers no choice."}),
      result.isa);
  visit({"knobs_asked", "", "The values of `--knob` for this case."}, result.knobs_asked);
  visit({"knobs_given", "", "The values that this variant got from `--knob` or `--tuning`."},
        result.knobs_given);
  visit(required({"device", "", "The number of the device. Null on the CPU."}), result.device);
  const auto on_device = only(When::on_device, visit);
  on_device({"device_name", "", "The model of the device."}, result.device_name);
  on_device({"device_is_cpu", "", "True for a GPU schedule that ran on the CPU, through OpenCL."},
            result.device_is_cpu);
  visit({"bytes", "bytes", "The size of the inputs and outputs together."}, result.bytes);
  visit({"operations", "FLOP", "The arithmetic of the plain algorithm, or 0 if it is not counted."},
        result.operations);
  visit({"volume", "", "Whether the planes are a third axis, so that pixel rates count them all."},
        result.volume);
  visit(required({"clock", "", "`wall`, or `events` with CUDA and OpenCL."}), result.clock);
  visit(required({"cache", "", "The state of the caches at the start of a sample.",
                  R"({"enum": ["warm", "cold"]})"}),
        result.cache);
}

/// Visits the fields that say what happened. The status comes first, since the rest depend on it.
void visit_outcome_fields(Is<Result> auto& result, auto&& visit) {
  visit(required({"status", "", "`ok`, `wrong`, `crashed`, `timeout` or `skipped`."}),
        result.outcome.status);

  const auto ok = only(When::ok, visit);
  ok(required({"max_error", "", "The largest difference from the reference.", R"({"minimum": 0})"}),
     result.max_error);
  ok({"outliers", "", "The largest share of an output's pixels that were beyond the tolerance.",
      R"({"minimum": 0})"},
     result.outliers);
  visit_fields(result.measured, ok);
  ok({"first_call_s", "s",
      "The time of the process's first call, with any compiling in it. No sample includes it."},
     result.first_call_s);
  ok({"samples_asked", "", "The samples wanted. A very slow variant gets fewer."},
     result.samples_asked);
  ok(required({"floor_s", "s", "The least time in which the case's bytes were read and written."}),
     result.floor_s);
  ok({"throttled_s", "s", "For how long a CPU quota held threads back during the samples."},
     result.throttled_s);
  visit_device_measurements(result.device_state, only(When::ok_on_device, visit));
  visit_fields(result.job, only(When::ok_on_ranks, visit));

  const auto not_ok = only(When::not_ok, visit);
  not_ok(required({"reason", "", "Why it has no time.", R"({"minLength": 1})"}),
         result.outcome.reason);
  not_ok({"declined", "", "True if the variant chose to skip the case."}, result.outcome.declined);
  only(When::failed, visit)({"replay", "", "The command that shows the failure again."},
                            result.replay);
}

}  // namespace pixbench
