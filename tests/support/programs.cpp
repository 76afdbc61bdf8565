#include "tests/support/programs.h"

#include <sys/wait.h>

#include <cstdlib>
#include <stdexcept>

#include <valijson/adapters/rapidjson_adapter.hpp>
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
      "cd \"$1\"; PATH=\"$2:$PATH\"; FAULTY=$3; exec >.out 2>.err; " + command;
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
  // Valijson's adapter for nlohmann::json does not compile with GCC 16.
  using valijson::adapters::RapidJsonAdapter;
  const auto parse = [](const std::string& text) {
    auto document = std::make_unique<rapidjson::Document>();
    EXPECT_FALSE(document->Parse(text.c_str()).HasParseError());
    return document;
  };
  const auto fetch = [&](const std::string& file) {
    return parse(read_file(PIXBENCH_SOURCE "/reports/" + file)).release();
  };
  const std::unique_ptr<const rapidjson::Document> schema_text(fetch(schema_name));
  valijson::Schema schema;
  valijson::SchemaParser().populateSchema(RapidJsonAdapter(*schema_text), schema, fetch,
                                          std::default_delete<const rapidjson::Document>());
  const std::string text = read(name);
  valijson::ValidationResults faults;
  if (!valijson::Validator().validate(schema, RapidJsonAdapter(*parse(text)), &faults)) {
    for (const auto& fault : faults)
      ADD_FAILURE() << ::testing::PrintToString(fault.context) << fault.description;
  }
  return nlohmann::json::parse(text);
}

nlohmann::json result_of(const nlohmann::json& run, const std::string& variant) {
  for (const nlohmann::json& result : run["results"]) {
    if (result["variant"] == variant) return result;
  }
  throw std::runtime_error("no result for " + variant);
}

}  // namespace pixbench::testing
