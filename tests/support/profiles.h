#pragma once

#include <string>

#include "tests/support/gates.h"

namespace pixbench::testing {

/// Runs the programs of tests/profiles, which are in `$STAGES`. Their slowdowns are several times a
/// whole call, so that no test depends on a quiet machine.
class StagesTest : public GateTest {
 protected:
  StagesTest() { preamble = "export STAGES='" PIXBENCH_PROFILED_PROGRAMS "'; "; }

  void make_stages_build(const std::string& name, const std::string& build,
                         const std::string& slowed = "") {
    program = PIXBENCH_PROFILED_PROGRAMS "/" + build;
    make_build(name, "", "SLOWED=" + slowed);
  }
};

}  // namespace pixbench::testing
