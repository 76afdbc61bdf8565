#pragma once

// The worker protocol, as docs/protocol.md describes it. It only grows.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <pixbench/plan.h>

#include "harness/api/recipe.h"
#include "harness/cases/catalog.h"
#include "harness/cases/selection.h"
#include "harness/check/placement.h"
#include "reports/results.h"

namespace pixbench {

/// A worker started with this as its only argument serves requests on `protocol_socket`.
inline constexpr const char* serve_flag = "--serve";
inline constexpr int protocol_socket = 3;
/// A worker started with this is one rank of a job.
inline constexpr const char* rank_flag = "--serve-as-rank";
/// Names the folder to which workers write the source that they generate.
inline constexpr const char* source_folder_variable = "PIXBENCH_SOURCE_FOLDER";

struct Description {
  std::string name;
  std::vector<std::string> abilities;
  Build build;
  Source source;
  /// The backends that the build went without, and why.
  std::map<std::string, std::string> left_out;
  Catalog catalog;
  /// By the name of a Halide variant.
  std::map<std::string, std::vector<Recipe>> recipes;
};

/// A file that a process on the same machine can open. The numbers tell it from another machine's.
struct SharedFile {
  std::string path;
  std::string identity;
};

struct Request {
  /// `describe`, `plan`, `prepare`, `bind`, `fill`, `run`, `sample` or `roof`.
  std::string op;

  // For `plan` and `prepare`.
  std::string algorithm;
  Shape shape;
  ParamValues params;

  // For `prepare` and `roof`. The subject is `variant`, `expected` or `floor`.
  std::string subject;
  std::string variant;
  int threads = 1;
  std::string isa;
  /// The kind, for the floor of a device; a variant knows its own.
  std::string device;
  int device_index = 0;
  /// Where in a page the subject's first allocation is to lie.
  std::optional<int> heap_offset;
  /// Starts a job. `threads` is then for each rank, and may be `all_threads`.
  std::optional<int> ranks;
  std::vector<std::string> launcher;

  // For `bind`, which comes with one file for each.
  std::vector<Placement> inputs;
  std::vector<Placement> outputs;

  /// What a job's ranks get in place of those files.
  std::vector<SharedFile> shared_files;

  // For `fill`, at which each rank makes its own rows, and what it expects of them.
  std::string dataset;
  std::uint64_t seed = 1;
  Layout layout;
  /// For `run` and `sample` after `fill`: each rank poisons its rows first, and compares them
  /// after.
  bool check = false;

  // For `sample`.
  int count = 1;
  bool warm_up = true;
  CacheState cache = CacheState::warm;
};

struct JobReport {
  JobState state;
  int threads = 1;
  /// `fill` sets the hash, and a `check` the other two.
  double max_error = 0;
  std::string input_hash;
  std::optional<double> floor_s;
};

struct Reply {
  Outcome outcome;
  std::optional<Description> description;
  std::optional<Plan> plan;
  std::vector<double> samples_s;
  std::int64_t batch = 1;
  std::optional<DeviceState> device;
  std::optional<Roof> roof;
  std::map<std::string, double> counters;
  std::optional<JobReport> job;
};

std::string encode(const Request& request);
std::string encode(const Reply& reply);

/// These throw `InputError` for a line that is no such message.
Request decode_request(const std::string& line);
Reply decode_reply(const std::string& line);

/// A worker, in this process or another.
class Endpoint {
 public:
  virtual ~Endpoint() = default;

  /// A crash or a hang comes back as the reply's outcome. `files` stay the caller's.
  virtual Reply ask(const Request& request, const std::vector<int>& files) = 0;
};

}  // namespace pixbench
