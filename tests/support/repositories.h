#pragma once

#include <string>

#include "tests/support/gates.h"

namespace pixbench::testing {

/// Someone else's repository, whose build makes a scripted worker from one file.
class RepositoryTest : public GateTest {
 protected:
  RepositoryTest() {
    preamble +=
        "export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@invalid "
        "GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@invalid TOP=$PWD; ";
    EXPECT_EQ(shell("git init -q -b main 'my repo'").status, 0);
    write("my repo/.gitignore", "/build/\n");
    write("my repo/make.sh", R"sh(set -e
echo "$PIXBENCH_GATE_SIDE" >>"$TOP/builds"
variants=$(cat variants)
mkdir -p build
printf '#!/bin/sh\nVARIANTS="%s" exec "%s" "$@"\n' "$variants" ")sh" PIXBENCH_SCRIPTED_WORKER
                             R"sh(" >build/pixbench-worker-x
chmod +x build/pixbench-worker-x
)sh");
    commit("a=1 b=1", "First");
  }

  [[nodiscard]] Finished in(const std::string& place, const std::string& command) const {
    return shell("cd " + shell_command({place}) + " && " + command);
  }

  void commit(const std::string& variants, const std::string& message,
              const std::string& place = "my repo") const {
    write(place + "/variants", variants);
    const Finished finished =
        in(place, "git add -A && git commit --allow-empty -qm " + shell_command({message}));
    EXPECT_EQ(finished.status, 0) << finished.err;
  }

  [[nodiscard]] std::string commit_of(const std::string& revision) const {
    return in("my repo", "git rev-parse " + revision).out.substr(0, 40);
  }
};

}  // namespace pixbench::testing
