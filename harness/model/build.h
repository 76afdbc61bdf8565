#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/model/field.h"

namespace pixbench {

/// The state of the workers' repository when they were built. Outside git nothing is set.
struct Source {
  std::optional<std::string> commit;
  std::optional<std::string> commit_time;
  std::optional<std::string> branch;
  bool dirty = false;
  std::optional<std::string> url;
  std::vector<std::string> parents;
};

void visit_fields(Is<Source> auto& source, auto&& visit) {
  visit(required({"commit", "", "The commit that was checked out."}), source.commit);
  visit(required({"commit_time", "", "The time of that commit."}), source.commit_time);
  visit(required({"branch", "", "The branch that was checked out."}), source.branch);
  visit(required({"dirty", "", "Whether there were uncommitted changes."}), source.dirty);
  visit({"url", "", "The web address of the remote `origin`, without credentials."}, source.url);
  visit({"parents", "", "That commit's parents, in git's order. Absent or empty if unknown."},
        source.parents);
}

/// How one worker was compiled.
struct Build {
  std::string compiler;
  std::string flags;
  std::string build_type;
  bool optimised = true;
  std::map<std::string, std::string> libraries;
};

void visit_fields(Is<Build> auto& build, auto&& visit) {
  visit(required({"compiler", "", "The compiler and its version."}), build.compiler);
  visit(required({"flags", "", "The compiler's flags."}), build.flags);
  visit({"build_type", "", "CMake's build type."}, build.build_type);
  visit({"optimised", "", "False for a debug or sanitizer build, whose times mean little."},
        build.optimised);
  visit(required({"libraries", "", "The version of each library."}), build.libraries);
}

/// Maps each part that a build lacks to the reason. A part is a backend, an algorithm's tuned
/// variants, an instruction set, or `baselines`.
using LeftOut = std::map<std::string, std::string>;

}  // namespace pixbench
