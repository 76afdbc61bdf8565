#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/cases/catalog.h"
#include "harness/measure/progress.h"

namespace pixbench {

/// The members are the arguments of the CMake function `pixbench_build`.
struct BuildOptions {
  std::vector<std::string> sources, includes, libraries;
  std::vector<std::string> generators, params, autoschedulers, isas, scalars;
  std::optional<std::string> suite, size, tolerance, outliers;
  std::string out;
  /// If this is true, `.cu` files also go into a worker for the CUDA emulator.
  bool emulate = false;
};

struct BuiltWorker {
  std::filesystem::path path;
  Catalog catalog;
};

/// Builds a worker in `options.out`, in place of the one that an earlier call built there, and
/// makes sure that it can plan its cases. Throws `InputError`, and then leaves no worker.
BuiltWorker build_worker(const BuildOptions& options, Progress& progress);

}  // namespace pixbench
