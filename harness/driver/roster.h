#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/driver/worker_process.h"

namespace pixbench {

inline constexpr double default_timeout_s = 60;

struct WorkerFile {
  std::string path;
  Description description;
};

/// The workers of one build, and what they hold together.
class Roster {
 public:
  /// `paths` are workers or folders of them, and none means those beside the driver. `flag` names
  /// them in errors. `timeout_s` is for one run of a variant. Prints notices. Throws `InputError`.
  Roster(const std::vector<std::string>& paths, const std::string& flag,
         std::optional<double> timeout_s);

  [[nodiscard]] const std::vector<WorkerFile>& workers() const { return workers_; }
  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  /// The backends that the build went without, and why.
  [[nodiscard]] std::map<std::string, std::string> left_out() const;

  /// Null if there is none of that name.
  [[nodiscard]] const VariantInfo* find_variant(const std::string& name) const;

  /// `name` is a variant's, or an algorithm's for the worker whose reference judges it.
  [[nodiscard]] const WorkerFile& worker_of(const std::string& name) const {
    return workers_[owners_.at(name)];
  }

  [[nodiscard]] std::unique_ptr<WorkerProcess> process_for(const VariantInfo& variant) const;

  /// For the expected outputs and the floor, which `--timeout` does not limit.
  [[nodiscard]] std::unique_ptr<WorkerProcess> process_for_harness(const std::string& name) const;

 private:
  void add(WorkerFile worker);

  double timeout_s_;
  std::vector<WorkerFile> workers_;
  std::map<std::string, std::size_t> owners_;
  Catalog catalog_;
  std::vector<std::string> warnings_;
};

}  // namespace pixbench
