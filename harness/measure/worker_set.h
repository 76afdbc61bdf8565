#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/measure/case_buffers.h"
#include "harness/measure/progress.h"
#include "harness/measure/worker_process.h"

namespace pixbench {

inline constexpr double default_timeout_s = 60;

struct WorkerFile {
  std::string path;
  std::shared_ptr<WorkerProgram> program;
  Description description;
};

/// The workers of one build, and what they hold together.
class WorkerSet {
 public:
  /// `paths` are workers or folders of them, and none means the workers beside the driver. `flag`
  /// names them in errors. `timeout_s` limits one call of a variant. `python` runs the Python files
  /// among them, and is empty for the usual interpreter. Throws `InputError`.
  WorkerSet(const std::vector<std::string>& paths, const std::string& flag,
            std::optional<double> timeout_s, const std::string& python, Progress& progress);

  [[nodiscard]] const std::vector<WorkerFile>& workers() const { return workers_; }
  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  [[nodiscard]] LeftOut left_out() const;

  /// Returns null if no variant has that name.
  [[nodiscard]] const VariantInfo* find_variant(const std::string& name) const;

  /// Returns the worker that holds the variant `name`. For an algorithm's name, it returns the
  /// worker whose reference computes the expected outputs.
  [[nodiscard]] const WorkerFile& worker_of(const std::string& name) const {
    return workers_[owners_.at(name)];
  }

  [[nodiscard]] std::unique_ptr<WorkerProcess> process_for(const VariantInfo& variant) const;

  /// Returns a process that computes expected outputs or the floor. A short `--timeout` does not
  /// apply to it.
  [[nodiscard]] std::unique_ptr<WorkerProcess> process_for_harness(const std::string& name) const;

  /// Returns a process that measures the floor where this variant runs.
  [[nodiscard]] std::unique_ptr<WorkerProcess> process_for_floor(const VariantInfo& variant) const {
    // Only the variant's own worker is sure to have its device.
    return process_for_harness(variant.device.empty() ? variant.algorithm() : variant.name);
  }

  /// Returns what computes the expected outputs for a variant of this set.
  [[nodiscard]] Reference reference_for(const VariantInfo& variant) const;

 private:
  void add(WorkerFile worker, Progress& progress);

  double timeout_s_;
  std::vector<WorkerFile> workers_;
  std::map<std::string, std::size_t> owners_;
  Catalog catalog_;
  std::vector<std::string> warnings_;
};

}  // namespace pixbench
