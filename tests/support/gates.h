#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "harness/base/text.h"
#include "harness/cases/names.h"
#include "tests/support/programs.h"

namespace pixbench::testing {

/// A fixture that runs the gate on simulated builds, by default those of
/// tests/workers/scripted_build.cpp.
class GateTest : public ProgramTest {
 protected:
  using Verdicts = std::map<std::string, std::string>;

  GateTest() { preamble = "export PIXBENCH_SIMULATED_CLOCK=1; "; }

  /// Makes the folder `name`, with a worker that has these `VARIANTS`. `settings` are further
  /// variables, and may end with a program that starts the worker.
  void make_build(const std::string& name, const std::string& variants,
                  const std::string& settings = "") const {
    const std::string worker = name + "/bin/pixbench-worker-scripted";
    std::filesystem::create_directories(folder / name / "bin");
    write(worker, "#!/bin/sh\nexec env " + shell_command({"SIDE=" + name, "VARIANTS=" + variants}) +
                      " " + settings + " " + shell_command({program}) + " \"$@\"\n");
    std::filesystem::permissions(folder / worker, std::filesystem::perms::owner_all);
  }

  [[nodiscard]] Finished gate(const std::string& flags = "") const {
    return shell("pixbench gate --base old --candidate new " + flags);
  }

  [[nodiscard]] Finished gate(const std::string& base, const std::string& candidate,
                              const std::string& flags = "") const {
    make_build("old", base);
    make_build("new", candidate);
    return gate(flags);
  }

  [[nodiscard]] nlohmann::json gate_json(const std::string& out = "pixbench-gate") const {
    return fitting(out + "/gate.json", "gate.schema.json");
  }

  /// Returns the verdicts, keyed by the last part of each variant's name.
  [[nodiscard]] Verdicts verdicts(const std::string& out = "pixbench-gate") const {
    Verdicts found;
    const nlohmann::json file = gate_json(out);
    for (const nlohmann::json& each : file["verdicts"]) {
      const std::string name = each["variant"];
      found[name.substr(name.rfind('/') + 1)] = each["verdict"];
    }
    return found;
  }

  std::string program = PIXBENCH_SCRIPTED_WORKER;
};

/// This simulates builds with tests/workers/shortcut_build.cpp, on the real clock.
class ShortcutTest : public GateTest {
 protected:
  /// No difference in speed is large enough to decide a gate with these flags.
  static constexpr const char* any_speed = "--threads 1 --threshold 10000 ";
  static constexpr const char* proxy =
      " " PIXBENCH_PYTHON " '" PIXBENCH_SOURCE "/tests/workers/proxy.py'";

  ShortcutTest() {
    preamble.clear();
    program = PIXBENCH_SHORTCUT_WORKER;
  }
};

}  // namespace pixbench::testing
