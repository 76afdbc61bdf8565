// Names the kernels that the emulator ran, and finds what nvcc gave the same kernels.

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "harness/model/traffic.h"

namespace pixbench {

/// A function of an emulated worker.
struct HostFunction {
  std::uint64_t bytes = 0;
  std::string symbol;
  /// The name of its source file, if the symbol is local to that.
  std::string file;
};

struct CompiledKernel {
  std::string symbol;
  /// This has no occupancy.
  KernelResources resources;
};

class KernelCatalog {
 public:
  /// Reads the GPU code in these programs. Files that have none, or are no executables, add
  /// nothing.
  explicit KernelCatalog(const std::vector<std::string>& programs);

  /// Gives each kernel its name and, if it was compiled for a GPU, its resources. Launches of one
  /// kernel with one size of block become one entry.
  void describe(Traffic& traffic);

 private:
  [[nodiscard]] std::optional<KernelResources> resources_of(const HostFunction& function) const;

  /// The key is the demangled signature.
  std::multimap<std::string, CompiledKernel> compiled_;
  /// The keys are a program's path and a function's address.
  std::map<std::string, std::map<std::uint64_t, HostFunction>> functions_;
};

}  // namespace pixbench
