#include "harness/measure/worker_set.h"

#include <algorithm>
#include <filesystem>
#include <system_error>

#include <fmt/format.h>

#include "harness/measure/python_program.h"
#include "harness/protocol/validation.h"

namespace pixbench {
namespace {

namespace fs = std::filesystem;

// The naive reference takes minutes on the huge cases.
constexpr double harness_timeout_s = 1800;

std::vector<std::string> workers_in(const fs::path& folder) {
  std::vector<std::string> paths;
  for (const fs::path& place : {folder, folder / "bin"}) {
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(place, absent)) {
      const bool named_so = entry.path().filename().string().starts_with("pixbench-worker-");
      if (named_so && entry.is_regular_file() && access(entry.path().c_str(), X_OK) == 0)
        paths.push_back(entry.path());
    }
  }
  if (paths.empty())
    throw InputError(fmt::format("there is no pixbench-worker-* file in {}", folder.string()));
  std::sort(paths.begin(), paths.end());
  return paths;
}

std::vector<std::string> worker_paths(const std::vector<std::string>& named,
                                      const std::string& flag) {
  if (named.empty()) return workers_in(fs::canonical("/proc/self/exe").parent_path());
  std::vector<std::string> paths;
  for (const std::string& path : named) {
    std::error_code cause;
    if (!fs::exists(fs::status(path, cause)))
      throw InputError(fmt::format("{} {}: {}", flag, path, cause.message()));
    const std::vector<std::string> found =
        fs::is_directory(path) ? workers_in(path) : std::vector{path};
    paths.insert(paths.end(), found.begin(), found.end());
  }
  return paths;
}

}  // namespace

WorkerSet::WorkerSet(const std::vector<std::string>& paths, const std::string& flag,
                     std::optional<double> timeout_s, const std::string& python, Progress& progress)
    : timeout_s_(timeout_s.value_or(default_timeout_s)) {
  for (const std::string& path : worker_paths(paths, flag)) {
    const bool is_python = is_python_file(path);
    const std::shared_ptr<WorkerProgram> program =
        is_python ? open_python_file(path, python, std::max(timeout_s_, default_timeout_s))
                  : std::make_shared<WorkerProgram>(path);
    // A GPU's driver may take many seconds to start.
    Reply reply = WorkerProcess(program, timeout_s_).ask(DescribeRequest{}, {});
    if (reply.description) {
      reply.description->source = program->source(reply.description->source);
      add({path, program, std::move(*reply.description)}, progress);
      continue;
    }
    const std::string complaint = fmt::format(
        "{} {}: {}", path, is_python ? "cannot be loaded" : "does not answer as a pixbench worker",
        reply.outcome.reason);
    if (!paths.empty()) throw InputError(fmt::format("{} {}", flag, complaint));
    warnings_.push_back(complaint);
    progress.warning(complaint);
  }
  std::stable_sort(catalog_.variants.begin(), catalog_.variants.end(),
                   [](const auto& a, const auto& b) {
                     return std::pair(a.algorithm(), a.role) < std::pair(b.algorithm(), b.role);
                   });
}

void WorkerSet::add(WorkerFile worker, Progress& progress) {
  const Catalog& held = worker.description.catalog;
  try {
    require_sound(held);
  } catch (const InputError& error) {
    throw InputError(fmt::format("in {}, {}", worker.path, error.what()));
  }
  for (const SuiteInfo& suite : held.algorithms) {
    if (owners_.emplace(suite.name, workers_.size()).second) {
      catalog_.algorithms.push_back(suite);
    } else if (catalog_.find_suite(suite.name)->revision != suite.revision) {
      throw InputError(fmt::format("{} and {} hold different revisions of {}",
                                   worker_of(suite.name).path, worker.path, suite.name));
    } else if (catalog_.lacks_reference(suite.name) &&
               suite.reference_kind != ReferenceKind::none) {
      // The worker that has a reference must compute the expected outputs.
      std::erase_if(catalog_.algorithms,
                    [&](const SuiteInfo& other) { return other.name == suite.name; });
      catalog_.algorithms.push_back(suite);
      owners_[suite.name] = workers_.size();
    }
  }
  for (const VariantInfo& variant : held.variants) {
    // A variant that cannot run may only stand in for one that another worker has.
    const auto yields = [&](const VariantInfo& other) {
      return other.name == variant.name && !other.unavailable.empty();
    };
    if (variant.unavailable.empty() && std::erase_if(catalog_.variants, yields) > 0)
      owners_.erase(variant.name);
    if (owners_.emplace(variant.name, workers_.size()).second) {
      catalog_.variants.emplace_back(variant).checks_calls =
          worker.description.has_ability(checked_calls_ability);
    } else if (variant.role != Role::reference && variant.unavailable.empty()) {
      progress.note(fmt::format("{} is taken from {}, not from {}", variant.name,
                                worker_of(variant.name).path, worker.path));
    }
  }
  workers_.push_back(std::move(worker));
}

LeftOut WorkerSet::left_out() const {
  LeftOut all;
  for (const WorkerFile& worker : workers_)
    all.insert(worker.description.left_out.begin(), worker.description.left_out.end());
  return all;
}

const VariantInfo* WorkerSet::find_variant(const std::string& name) const {
  const auto found = std::find_if(catalog_.variants.begin(), catalog_.variants.end(),
                                  [&](const VariantInfo& variant) { return variant.name == name; });
  return found == catalog_.variants.end() ? nullptr : &*found;
}

std::unique_ptr<WorkerProcess> WorkerSet::process_for(const VariantInfo& variant) const {
  return std::make_unique<WorkerProcess>(worker_of(variant.name).program, timeout_s_,
                                         variant.distributed);
}

std::unique_ptr<WorkerProcess> WorkerSet::process_for_harness(const std::string& name) const {
  return std::make_unique<WorkerProcess>(worker_of(name).program,
                                         std::max(timeout_s_, harness_timeout_s));
}

Reference WorkerSet::reference_for(const VariantInfo& variant) const {
  const std::string stand_in = catalog_.stand_in_for(variant);
  if (stand_in.empty()) return {process_for_harness(variant.algorithm())};
  return {process_for(variant), stand_in};
}

}  // namespace pixbench
