#pragma once

#include <map>
#include <string>

namespace pixbench {

/// What the build knew about this worker. `pixbench_add_worker` generates the definition.
struct BuildFacts {
  std::string name;
  std::string compiler;
  std::string flags;
  std::string build_type;
  bool optimised = true;
  /// Empty outside git.
  std::string commit;
  std::string commit_time;
  std::string branch;
  bool dirty = false;
  std::string url;
  std::map<std::string, std::string> left_out;
};

BuildFacts build_facts();

}  // namespace pixbench
