#include "tests/support/programs.h"

#include <sys/wait.h>

#include <cstdlib>
#include <stdexcept>

// GCC 16 asks whether these classes convert to JSON before their iterators are defined, which is an
// error. An empty serializer answers no without looking at them.
namespace valijson::adapters {
class NlohmannJsonArray;
class NlohmannJsonObject;
}  // namespace valijson::adapters
template <>
struct nlohmann::adl_serializer<valijson::adapters::NlohmannJsonArray> {};
template <>
struct nlohmann::adl_serializer<valijson::adapters::NlohmannJsonObject> {};

#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "harness/base/files.h"
#include "harness/base/text.h"

namespace pixbench::testing {

ProgramTest::ProgramTest() {
  std::string pattern = std::filesystem::temp_directory_path() / "pixbench-test-XXXXXX";
  folder = mkdtemp(pattern.data());
}

ProgramTest::~ProgramTest() { std::filesystem::remove_all(folder); }

Finished ProgramTest::shell(const std::string& command) const {
  const std::string script =
      "cd \"$1\"; PATH=\"$2:$PATH\"; FAULTY=$3; exec >.out 2>.err; " + preamble + command;
  const int status = std::system(
      shell_command({"bash", "-c", script, "test", folder, PIXBENCH_BIN, PIXBENCH_FAULTY_WORKER})
          .c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read(".out"),
          read(".err")};
}

void ProgramTest::expect_refused(const std::string& command, const std::string& cause) const {
  const Finished finished = shell(command);
  EXPECT_EQ(finished.status, 2) << command << "\n" << finished.err;
  EXPECT_THAT(finished.err, HasSubstr(cause)) << command;
}

void ProgramTest::write(const std::string& name, const std::string& content) const {
  write_file(folder / name, content);
}

std::string ProgramTest::read(const std::string& name) const { return read_file(folder / name); }

nlohmann::json ProgramTest::results(const std::string& name) const {
  return fitting(name, "results.schema.json");
}

nlohmann::json ProgramTest::fitting(const std::string& name, const std::string& schema_name) const {
  using valijson::adapters::NlohmannJsonAdapter;
  const auto fetch = [](const std::string& file) {
    return new nlohmann::json(nlohmann::json::parse(read_file(PIXBENCH_SOURCE "/reports/" + file)));
  };
  const std::unique_ptr<const nlohmann::json> schema_text(fetch(schema_name));
  valijson::Schema schema;
  valijson::SchemaParser().populateSchema(NlohmannJsonAdapter(*schema_text), schema, fetch,
                                          std::default_delete<const nlohmann::json>());
  auto run = nlohmann::json::parse(read(name));
  valijson::ValidationResults faults;
  if (!valijson::Validator().validate(schema, NlohmannJsonAdapter(run), &faults)) {
    for (const auto& fault : faults)
      ADD_FAILURE() << ::testing::PrintToString(fault.context) << fault.description;
  }
  return run;
}

nlohmann::json result_of(const nlohmann::json& run, const std::string& variant) {
  for (const nlohmann::json& result : run["results"]) {
    if (result["variant"] == variant) return result;
  }
  throw std::runtime_error("no result for " + variant);
}

}  // namespace pixbench::testing
