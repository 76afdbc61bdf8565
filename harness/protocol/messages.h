// The worker protocol, as docs/protocol.md describes it. Fields may be added, but never removed.

#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <pixbench/plan.h>

#include "harness/api/recipe.h"
#include "harness/cases/catalog.h"
#include "harness/check/alternates.h"
#include "harness/check/placement.h"
#include "harness/model/execution.h"
#include "harness/model/run.h"
#include "harness/model/traffic.h"

namespace pixbench {

/// A worker started with this as its only argument serves requests on `protocol_socket`.
inline constexpr const char* serve_flag = "--serve";
inline constexpr int protocol_socket = 3;

/// A worker with this ability answers an `AlternatesRequest`, checks its timed calls, and puts a
/// `TimeSpan` in each reply that has times.
inline constexpr const char* checked_calls_ability = "checked_calls";

/// A worker with this ability can say when each timed call on its CPU threads began and ended.
inline constexpr const char* call_spans_ability = "call_spans";

/// Each element holds two readings of `CLOCK_MONOTONIC`, before and after one call or batch.
using CallSpans = std::vector<std::array<std::int64_t, 2>>;

/// Asks what the worker holds and how it was built.
struct DescribeRequest {
  static constexpr std::string_view op = "describe";
};

/// Asks a suite for the buffers and the tolerance of one case.
struct PlanRequest {
  static constexpr std::string_view op = "plan";

  std::string algorithm;
  Shape shape;
  ParamValues params;
};

/// Has the worker build the kernel that later requests call.
struct PrepareRequest {
  static constexpr std::string_view op = "prepare";

  std::string algorithm;
  Shape shape;
  ParamValues params;
  /// This is `variant`, `expected` (the reference or its oracle) or `floor`.
  std::string subject;
  /// With `expected`, this names the variant that stands in for a reference that the suite lacks.
  std::string variant;
  /// In a job this counts the threads of each rank, and may be `all_threads`.
  int threads = 1;
  std::string isa;
  /// The kind of device whose floor is wanted. A variant knows its own kind.
  std::string device;
  int device_index = 0;
  /// The offset within a page at which the variant's first allocation is to start.
  std::optional<int> heap_offset;
  std::optional<int> ranks;
  std::vector<std::string> launcher;
  /// These two mean what they do in an `Execution`.
  KnobValues knobs;
  KnobValues trial_choices;
  /// This replaces the plan of a suite that was made from a generator.
  std::optional<Plan> plan;
  /// This asks an emulator for `Reply::traffic`.
  bool counts_traffic = false;
};

/// Frees all that the last `PrepareRequest` and `BindRequest` took, such as a device's memory.
struct ReleaseRequest {
  static constexpr std::string_view op = "release";
};

/// A file that another process can open by its path.
struct SharedFile {
  std::string path;
  /// Tells the file apart from one with the same path on another machine.
  std::string identity;
};

/// Gives the kernel the driver's buffers. One file descriptor travels with each placement.
struct BindRequest {
  static constexpr std::string_view op = "bind";

  std::vector<Placement> inputs;
  std::vector<Placement> outputs;
  /// Stands in for the descriptors, for a process that cannot receive them.
  std::vector<SharedFile> shared_files;
};

/// Has the worker make its own inputs and expected outputs, in place of a `BindRequest`.
struct FillRequest {
  static constexpr std::string_view op = "fill";

  std::string dataset;
  std::uint64_t seed = 1;
  Layout layout;
};

/// Gives the worker's harness the inputs among which timed calls are to switch. It follows a
/// `BindRequest`, and the three files of expected outputs travel with it.
struct AlternatesRequest {
  static constexpr std::string_view op = "alternates";

  /// After a `FillRequest` this is unset, and the worker finds its own.
  std::optional<Alternates> alternates;
  /// This has the same meaning as `BindRequest::shared_files`.
  std::vector<SharedFile> shared_files;
};

/// Calls the kernel once.
struct RunRequest {
  static constexpr std::string_view op = "run";

  /// After a `FillRequest`, this has the worker poison its outputs first and compare them after.
  bool check = false;
};

/// Has the worker's harness switch the input and spoil the output before each call, and check the
/// output after it.
struct Switching {
  /// This decides the order of the inputs, the places, and the call that is compared in full.
  std::uint32_t seed = 0;
  CallCheck check = CallCheck::places;
  /// The number of output pixels to spoil.
  int places = 1;
};

/// Takes one block of samples.
struct SampleRequest {
  static constexpr std::string_view op = "sample";

  int count = 1;
  bool warm_up = true;
  CacheState cache = CacheState::warm;
  /// This has the same meaning as `RunRequest::check`.
  bool check = false;
  /// This needs an `AlternatesRequest` first.
  std::optional<Switching> switching;
  /// This asks for `Reply::call_spans`.
  bool records_spans = false;
};

/// Measures the peak arithmetic and the bandwidth of the CPU or of a device.
struct RoofRequest {
  static constexpr std::string_view op = "roof";

  int threads = 1;
  std::string device;
  int device_index = 0;
};

/// A request from a newer driver, which this worker answers with a skip.
struct UnknownRequest {
  std::string op;
};

using Request = std::variant<UnknownRequest, DescribeRequest, PlanRequest, PrepareRequest,
                             BindRequest, FillRequest, AlternatesRequest, RunRequest, SampleRequest,
                             RoofRequest, ReleaseRequest>;

inline std::string op_of(const Request& request) {
  return std::visit([](const auto& held) { return std::string(held.op); }, request);
}

struct Description {
  std::string name;
  std::vector<std::string> abilities;
  Build build;
  Source source;
  LeftOut left_out;
  Catalog catalog;
  /// The key is the name of a Halide variant.
  std::map<std::string, std::vector<Recipe>> recipes;
  /// For each backend that the standard score uses, the hash of its variants' sources.
  std::map<std::string, std::string> kernels;

  [[nodiscard]] bool has_ability(std::string_view ability) const {
    return std::find(abilities.begin(), abilities.end(), ability) != abilities.end();
  }
};

/// What a job reports that the driver cannot see for itself.
struct JobReport {
  JobState state;
  int threads = 1;
  /// A checked request sets these two.
  double max_error = 0;
  double outliers = 0;
  /// A `FillRequest` sets this.
  std::string input_hash;
  /// A checked `SampleRequest` sets this.
  std::optional<double> floor_s;
};

/// Accounts for all the time that a worker spent on a request, so that the driver can hold it
/// against its own clock.
struct TimeSpan {
  /// These are readings of `CLOCK_MONOTONIC`.
  std::int64_t start_ns = 0;
  std::int64_t end_ns = 0;
  /// The part of the span that is in no sample.
  double untimed_s = 0;
  /// Whether the worker's process took the times from a simulated clock.
  bool simulated = false;
};

struct Reply {
  Outcome outcome;
  std::optional<Description> description;
  std::optional<Plan> plan;
  /// In the JSON, the measurement's fields are at the top level of the reply.
  Measurement measured;
  std::optional<DeviceState> device;
  std::optional<Roof> roof;
  std::optional<JobReport> job;
  std::optional<TimeSpan> span;
  /// The number of calls since `prepare`, warm-ups included.
  std::int64_t calls = 0;
  /// The input of the last call, whose output is still in the buffers. 0 is the case's own.
  int last_input = 0;
  /// The shortest of the calls since `alternates` that were the first on their input.
  std::optional<double> new_input_s;
  /// After a `PrepareRequest`, this holds its `trial_choices` and those of any new trials.
  KnobValues trial_choices;
  CallSpans call_spans;
  std::optional<Traffic> traffic;
};

std::string encode(const Request& request);
std::string encode(const Reply& reply);

/// These throw `InputError` for a line that is not such a message.
Request decode_request(const std::string& line);
Reply decode_reply(const std::string& line);

/// A worker, in this process or in another.
class Endpoint {
 public:
  virtual ~Endpoint() = default;

  /// A crash or a hang comes back as the reply's outcome. The caller keeps ownership of `files`.
  virtual Reply ask(const Request& request, const std::vector<int>& files) = 0;

  /// Keeps the worker off the CPUs until the next request, where that is possible.
  virtual void pause() {}

  /// Frees what the worker holds. The next request must be a `PrepareRequest`.
  virtual void end() {}
};

}  // namespace pixbench
