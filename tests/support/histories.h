#pragma once

#include <filesystem>

#include <fmt/format.h>

#include "harness/base/timestamp.h"
#include "harness/model/record.h"
#include "tests/support/gates.h"
#include "tests/support/made_up_runs.h"

namespace pixbench::testing {

using ::testing::ElementsAre;

/// A fixture that makes up runs and gates in the folder `files`, for the folder `store`.
class HistoryTest : public GateTest {
 protected:
  HistoryTest() {
    std::filesystem::create_directory(folder / "files");
    preamble += "export XDG_CACHE_HOME=$PWD/cache; ";
  }

  /// Each commit is an hour newer than the previous one, but was measured earlier.
  static pixbench::Run run_at(int commit, std::vector<Result> results) {
    pixbench::Run run = run_with(std::move(results));
    run.source.commit = fmt::format("c{}", commit);
    run.source.commit_time = timestamp_text(1'800'000'000 + 3600 * commit);
    run.started = timestamp_text(1'900'000'000 - commit);
    return run;
  }

  template <class AnyRecord>
  void keep(const AnyRecord& record) {
    write_record(folder / "files" / fmt::format("{}.json", kept_++), record);
  }

  /// Keeps a run of `cpu/a` at each commit from `first` on.
  void keep_times(int first, const std::vector<double>& times) {
    for (const double time : times) keep(run_at(first++, {timed("cpu/a", time)}));
  }

  static Result failing(const std::string& schedule, Status status = Status::wrong) {
    Result result = timed(schedule, 1);
    result.outcome = {status, "one pixel differs"};
    return result;
  }

  void keep_gate(int base, int candidate, double ratio, VerdictKind kind = VerdictKind::same) {
    keep(Gate{.metadata = run_at(candidate, {}),
              .base_source = run_at(base, {}).source,
              .verdicts = {{.subject = timed("cpu/a", 1),
                            .base_variant = "blur/cpu/a",
                            .kind = kind,
                            .ratio = ratio,
                            .interval = {{ratio - 0.01, ratio + 0.01}},
                            .standard_error = 0.003,
                            .pairs = std::vector<PairTimes>(9, {ratio, 1, 1})}}});
  }

  [[nodiscard]] nlohmann::json series(
      const std::string& before = "pixbench history add files/* --store store &&") const {
    const Finished shown =
        shell(before + " pixbench history show --store store --json >shown.json");
    EXPECT_EQ(shown.status, 0) << shown.err;
    return fitting("shown.json", "history.schema.json")["series"];
  }

  /// Adds the files, and returns "KIND STATE COMMIT SERIES" for each finding, in order.
  [[nodiscard]] std::vector<std::string> findings(const std::string& flags = "") const {
    const Finished shown = shell(
        "pixbench history add files --store store && pixbench history show "
        "--store store --json >shown.json " +
        flags);
    EXPECT_EQ(shown.status, 0) << shown.err;
    std::vector<std::string> found;
    const nlohmann::json history = fitting("shown.json", "history.schema.json");
    for (const nlohmann::json& each : history["findings"]) {
      found.push_back(fmt::format(
          "{} {} {} {}", each["kind"].get<std::string>(), each["state"].get<std::string>(),
          each["commit"].is_null() ? "none" : each["commit"].get<std::string>(),
          each["series"].size()));
    }
    return found;
  }

  [[nodiscard]] Finished check(const std::string& flags = "") const {
    return shell("pixbench history check --store store " + flags);
  }

 private:
  int kept_ = 0;
};

}  // namespace pixbench::testing
