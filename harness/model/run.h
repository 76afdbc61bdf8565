#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "harness/model/build.h"
#include "harness/model/machine.h"
#include "harness/model/result.h"

namespace pixbench {

inline constexpr int results_format = 1;

/// Stored runs are known to be busy by this start of a warning, so it must not be reworded.
inline constexpr const char* busy_warning = "the machine is busy";

struct Thumbnail {
  std::string name;
  std::string file;
};

void visit_fields(Is<Thumbnail> auto& thumbnail, auto&& visit) {
  visit(required({"name", "", "The name of the input or output."}), thumbnail.name);
  visit(required({"file", "", "The picture's path, relative to the results file."}),
        thumbnail.file);
}

struct AlgorithmNotes {
  std::string summary;
  std::map<std::string, std::string> counters;
  std::string check;
  std::string pictured_case;
  std::vector<Thumbnail> thumbnails;
};

void visit_fields(Is<AlgorithmNotes> auto& notes, auto&& visit) {
  visit({"summary", "", "What the algorithm computes."}, notes.summary);
  visit({"counters", "", "What each of its variants' counters means."}, notes.counters);
  visit({"check", "", "What limits the check of its outputs, or empty."}, notes.check);
  visit({"pictured_case", "", "The case that the thumbnails show."}, notes.pictured_case);
  visit({"thumbnails", "", "A picture of each input and output."}, notes.thumbnails);
}

/// The content of a `results.json`.
struct Run {
  bool complete = false;
  bool checked = true;
  std::string started;
  double duration_s = 0;
  double throttled_s = 0;
  std::vector<std::string> command;
  std::uint64_t seed = 1;
  Machine machine;
  Source source;
  std::map<std::string, Build> workers;
  LeftOut left_out;
  std::vector<std::string> warnings;
  std::vector<std::string> credits;
  std::map<std::string, AlgorithmNotes> algorithms;
  std::vector<Result> results;

  /// Returns true if other work or a CPU quota disturbed the times.
  [[nodiscard]] bool was_busy() const {
    return throttled_s > 0 ||
           std::any_of(warnings.begin(), warnings.end(),
                       [](const std::string& text) { return text.starts_with(busy_warning); });
  }

  /// Returns true if the times come from Google Benchmark, and so belong to no suite.
  [[nodiscard]] bool imported() const { return !checked && algorithms.empty(); }
};

/// Visits everything except the results. A gate has these fields too.
void visit_metadata_fields(Is<Run> auto& run, auto&& visit) {
  visit(required({"complete", "", "False if the run was interrupted."}), run.complete);
  visit({"checked", "",
         "False for times imported from Google Benchmark, and if an algorithm has no reference."},
        run.checked);
  visit(required({"started", "", "The time of the start, in UTC.",
                  R"({"pattern": "^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}Z$"})"}),
        run.started);
  visit({"duration_s", "s", "How long the run took."}, run.duration_s);
  visit({"throttled_s", "s", "For how long a CPU quota held threads back."}, run.throttled_s);
  visit(required({"command", "", "The command line."}), run.command);
  visit(required({"seed", "", "The seed of the datasets.", R"({"minimum": 0})"}), run.seed);
  visit(required({"machine", "", "The CPU and the GPUs. It never holds the host name."}),
        run.machine);
  visit(required({"source", "", "The state of the workers' repository when they were built."}),
        run.source);
  visit(required({"workers", "", "Each worker's compiler, flags and library versions."}),
        run.workers);
  visit({"left_out", "", "Each part that was not built, with the reason. Absent if there is none."},
        run.left_out);
  visit({"warnings", "", "Anything that makes the times less reliable."}, run.warnings);
  visit({"credits", "", "The owners of the pictures that the datasets show."}, run.credits);
  visit({"algorithms", "", "Each algorithm's summary and thumbnails."}, run.algorithms);
}

}  // namespace pixbench
