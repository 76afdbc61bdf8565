#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace pixbench::testing {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

struct Finished {
  int status = -1;
  std::string out;
  std::string err;
};

/// Runs the built programs as a user would, in a new folder of the test's own.
class ProgramTest : public ::testing::Test {
 protected:
  ProgramTest();
  ~ProgramTest() override;

  /// `pixbench` and the workers are on the path, and `$FAULTY` is the worker with bad variants.
  [[nodiscard]] Finished shell(const std::string& command) const;

  /// Expects exit status 2, and this text on standard error.
  void expect_refused(const std::string& command, const std::string& cause) const;

  void write(const std::string& name, const std::string& content) const;
  [[nodiscard]] std::string read(const std::string& name) const;

  /// Reads a results file, and expects it to match the schema.
  [[nodiscard]] nlohmann::json results(
      const std::string& name = "pixbench-results/results.json") const;

  /// Reads a JSON file, and expects it to fit a schema in reports/.
  [[nodiscard]] nlohmann::json fitting(const std::string& name,
                                       const std::string& schema_name) const;

  std::filesystem::path folder;
  /// The shell runs this before each command.
  std::string preamble;
};

/// Returns the variant's only result in the run.
nlohmann::json result_of(const nlohmann::json& run, const std::string& variant);

}  // namespace pixbench::testing
