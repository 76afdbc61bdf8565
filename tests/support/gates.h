#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "harness/base/text.h"
#include "harness/cases/names.h"
#include "tests/support/programs.h"

namespace pixbench::testing {

/// A fixture that runs the gate on builds simulated by tests/workers/scripted_build.cpp.
class GateTest : public ProgramTest {
 protected:
  using Verdicts = std::map<std::string, std::string>;

  /// Makes the folder `name`, with a worker that has these `VARIANTS` and further settings.
  void make_build(const std::string& name, const std::string& variants,
                  const std::string& settings = "") const {
    const std::string worker = name + "/bin/pixbench-worker-scripted";
    std::filesystem::create_directories(folder / name / "bin");
    write(worker,
          "#!/bin/sh\nexec env " + settings + " " +
              shell_command({"SIDE=" + name, "VARIANTS=" + variants, PIXBENCH_SCRIPTED_WORKER}) +
              " \"$@\"\n");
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
};

}  // namespace pixbench::testing
