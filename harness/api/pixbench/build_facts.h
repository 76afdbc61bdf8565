#pragma once

#include <map>
#include <string>
#include <vector>

namespace pixbench {

/// Describes how this worker executable was built. The CMake function `pixbench_add_worker`
/// generates the definition of `build_facts`.
struct BuildFacts {
  std::string name;
  std::string compiler;
  std::string flags;
  std::string build_type;
  bool optimised = true;
  /// This is empty if the source is not in a git repository.
  std::string commit;
  std::string commit_time;
  std::string branch;
  bool dirty = false;
  /// The web address of the repository's `origin` remote.
  std::string url;
  /// Maps each backend that was not built to the reason.
  std::map<std::string, std::string> left_out;
  /// The parents of `commit`.
  std::vector<std::string> parents = {};
};

BuildFacts build_facts();

}  // namespace pixbench
