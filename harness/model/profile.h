// Where a variant's time goes. All times are wall seconds of one call.

#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/run.h"

namespace pixbench {

enum class SamplerKind { perf, timer };

inline constexpr std::array<std::string_view, 2> sampler_names{"perf", "timer"};

/// This stands among the functions for the time in which no thread was seen to work.
inline constexpr const char* waiting_name = "[waiting]";

/// A node of a call tree. A tree is the list of its nodes, each followed by its callees.
struct CallNode {
  /// The roots have depth 0.
  int depth = 0;
  std::string name;
  /// These include the callees. Only a tree that compares two builds has `base_s`.
  double seconds = 0;
  double base_s = 0;
};

struct FunctionTime {
  std::string name;
  /// The executable or library that holds it.
  std::string file;
  /// This includes the standard libraries and system calls that it uses, and no other callee.
  double seconds = 0;
  double with_callees_s = 0;
};

struct LineTime {
  std::string file;
  int line = 0;
  std::string function;
  double seconds = 0;
};

/// A Func of a Halide pipeline, as Halide's own profiler measures it.
struct FuncTime {
  std::string name;
  double seconds = 0;
  std::int64_t peak_heap_bytes = 0;
};

/// What the calls use besides time.
struct ResourceUse {
  /// The private memory that `prepare` and the calls added at their peak. For a Google Benchmark
  /// executable, it is all of the process's private memory.
  std::int64_t scratch_bytes = 0;
  /// These two are for one call. `counters` is empty on a machine without hardware counters.
  double page_faults = 0;
  std::map<std::string, double> counters;
};

/// One variant on one case. Unless the subject's outcome is ok, nothing else is set.
struct Profile {
  Result subject;
  /// The mean times of a call with and without the sampler, taken by turns.
  double total_s = 0;
  double unprofiled_s = 0;
  std::int64_t calls = 0;
  std::int64_t samples = 0;
  /// These three lists start with the greatest time.
  std::vector<FunctionTime> functions;
  std::vector<LineTime> lines;
  std::vector<FuncTime> funcs;
  std::vector<CallNode> call_tree;
  /// For each thread, the share of the calls' time in which it worked. The busiest is first.
  std::vector<double> thread_busy;
  ResourceUse resources;
  std::vector<std::string> notes;
};

/// The content of a `profile.json`.
struct ProfileRun {
  /// This holds no results.
  Run metadata;
  SamplerKind sampler = SamplerKind::perf;
  std::vector<Profile> profiles;
};

}  // namespace pixbench
