#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "harness/cases/expand.h"
#include "harness/driver/commands.h"
#include "harness/driver/worker_process.h"

namespace pixbench {

struct WorkerFile {
  std::string path;
  Description description;
};

/// The workers at hand, and the variants and cases that a command's flags pick from them.
class Fleet {
 public:
  /// Prints notices and warnings. Throws `InputError`.
  Fleet(const Scope& scope, Purpose purpose);

  [[nodiscard]] const std::vector<WorkerFile>& workers() const { return workers_; }
  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const std::vector<VariantInfo>& variants() const { return variants_; }
  [[nodiscard]] const std::vector<Case>& cases() const { return cases_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  /// The backends that the build went without, and why.
  [[nodiscard]] std::map<std::string, std::string> left_out() const;

  [[nodiscard]] std::vector<const VariantInfo*> variants_of(const std::string& algorithm) const;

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
  std::vector<VariantInfo> variants_;
  std::vector<Case> cases_;
  std::vector<std::string> warnings_;
};

}  // namespace pixbench
