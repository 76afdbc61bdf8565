#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <pixbench/parameter.h>
#include <pixbench/sweep.h>
#include <pixbench/view.h>

namespace pixbench {

inline constexpr int results_format = 1;

enum class Status { ok, wrong, crashed, timeout, skipped };
inline constexpr std::array<std::string_view, 5> status_names{"ok", "wrong", "crashed", "timeout",
                                                              "skipped"};

constexpr std::string_view status_name(Status status) {
  return status_names.at(static_cast<std::size_t>(status));
}

/// How one step, or one whole result, ended.
struct Outcome {
  Status status = Status::ok;
  std::string reason;
  /// A skip that the variant chose, as against one that the machine forced.
  bool declined = false;

  [[nodiscard]] bool ok() const { return status == Status::ok; }
  [[nodiscard]] bool failed() const { return status != Status::ok && status != Status::skipped; }

  static Outcome decline(std::string why) { return {Status::skipped, std::move(why), true}; }
  static Outcome skip(std::string why) { return {Status::skipped, std::move(why)}; }
};

struct DeviceInfo {
  std::string name;
  /// False for an OpenCL device that runs on the host's CPU.
  bool gpu = true;
  std::int64_t memory_bytes = 0;
  std::string driver;
};

/// What a device other than the host's CPU adds to a result's times.
struct DeviceState {
  std::string clock;
  double upload_s = 0;
  double download_s = 0;
  /// Whether the whole run was enqueued before its clock started.
  bool launch_gaps_hidden = false;
  std::optional<int> core_mhz;
  std::optional<int> memory_mhz;
  std::vector<std::string> throttling;
};

/// One rank's part in a job's best sample.
struct RankState {
  std::int64_t first_row = 0;
  std::int64_t rows = 0;
  double compute_s = 0;
  /// For messages, and at the end for the slowest rank.
  double waiting_s = 0;
  /// Its process's greatest resident memory, with the rows that it checks against.
  std::int64_t peak_bytes = 0;
};

/// What a job of ranks adds to a result's times.
struct JobState {
  std::vector<RankState> per_rank;
  /// Made as `input_hash` is, and so the same however the rows are shared out.
  std::string output_hash;
};

/// The limits of one device, or of the CPU on a number of threads.
struct Roof {
  /// Empty for the CPU.
  std::string device_name;
  int threads = 0;
  /// Of f32 multiplies and adds on registers.
  double gigaflops = 0;
  /// Reads and writes together, of more bytes than the caches hold.
  double gigabytes_per_s = 0;
};

struct Machine {
  /// A hash of the CPU model, the usable cores and the GPU models.
  std::string id;
  std::string cpu;
  int cores = 0;
  /// In CPUs, if a cgroup sets one.
  std::optional<double> cpu_quota;
  std::vector<std::string> isas;
  std::int64_t cache_bytes = 0;
  std::string kernel;
  std::optional<std::string> governor;
  std::optional<bool> turbo;
  std::vector<DeviceInfo> gpus;
  std::vector<Roof> roofs;
  /// What `history add --machine` calls it.
  std::optional<std::string> name;
};

/// The workers' repository when they were built. All null outside git.
struct Source {
  std::optional<std::string> commit;
  std::optional<std::string> commit_time;
  std::optional<std::string> branch;
  bool dirty = false;
  /// The repository's web address, for links to commits.
  std::optional<std::string> url;
};

struct Build {
  std::string compiler;
  std::string flags;
  std::string build_type;
  /// False for a debug or sanitizer build, whose times mean little.
  bool optimised = true;
  std::map<std::string, std::string> libraries;
};

inline constexpr std::string_view unchecked_role = "unchecked";

/// One variant on one case.
struct Result {
  std::string case_label;
  std::string variant;
  std::string role;
  std::string idea;
  std::string worker;
  std::string algorithm;
  int revision = 1;
  Shape shape;
  ParamValues params;
  /// The names of those that are not at their defaults. Any other matches a build that lacks it.
  std::vector<std::string> changed_params;
  std::string dataset;
  /// What was done to an image file's pixels, or empty.
  std::string conversion;
  std::string input_hash;
  /// As asked for. A GPU result has none.
  std::optional<int> threads;
  std::optional<int> threads_used;
  /// Of a job. The threads are then each rank's.
  std::optional<int> ranks;
  std::optional<std::string> isa_asked;
  std::optional<std::string> isa;
  std::optional<int> device;
  std::string device_name;
  /// True for a GPU schedule that ran on the CPU, through OpenCL.
  bool device_is_cpu = false;
  std::int64_t bytes = 0;
  double operations = 0;
  /// Whether the planes are a third axis.
  bool volume = false;
  std::string clock = "wall";
  std::string cache = "warm";
  Outcome outcome;
  /// The command that shows a failure again.
  std::string replay;

  // Only where the outcome is ok.
  double max_error = 0;
  std::vector<double> samples_s;
  int samples_asked = 0;
  /// Runs in each sample.
  std::int64_t batch = 1;
  std::optional<double> floor_s;
  /// For how long a CPU quota held the cgroup's threads back during the samples.
  double throttled_s = 0;
  /// The variant's own figures.
  std::map<std::string, double> counters;
  /// Its clock is the result's.
  DeviceState device_state;
  JobState job;

  /// False for a Google Benchmark, which has a name and no case.
  [[nodiscard]] bool checked() const { return role != unchecked_role; }
  /// What a pixel rate counts: a pixel's channels once, and all the planes of a volume.
  [[nodiscard]] double pixels() const {
    return static_cast<double>(shape.width) * static_cast<double>(shape.height) *
           static_cast<double>(volume ? shape.planes : 1);
  }
};

struct Thumbnail {
  /// The input's or output's name.
  std::string name;
  /// Relative to the results file.
  std::string file;
};

struct AlgorithmNotes {
  std::string summary;
  /// What each counter means.
  std::map<std::string, std::string> counters;
  std::string pictured_case;
  std::vector<Thumbnail> thumbnails;
};

/// The content of a `results.json`.
struct Run {
  bool complete = false;
  /// False for times from Google Benchmark, whose outputs nobody compared with a reference.
  bool checked = true;
  std::string started;
  double duration_s = 0;
  /// As a result's, over the whole run.
  double throttled_s = 0;
  std::vector<std::string> command;
  std::uint64_t seed = 1;
  Machine machine;
  Source source;
  std::map<std::string, Build> workers;
  std::vector<std::string> warnings;
  /// Whose pictures the datasets show.
  std::vector<std::string> credits;
  std::map<std::string, AlgorithmNotes> algorithms;
  std::vector<Result> results;
};

}  // namespace pixbench
