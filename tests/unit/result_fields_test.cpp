#include "reports/result_fields.h"

#include <cstdlib>
#include <filesystem>

#include <gtest/gtest.h>

#include "harness/base/files.h"

namespace pixbench {
namespace {

void expect_generated(const std::string& name, const std::string& content) {
  const std::filesystem::path file = std::filesystem::path(PIXBENCH_SOURCE) / name;
  if (std::getenv("PIXBENCH_REGENERATE") != nullptr) write_file(file, content);
  EXPECT_TRUE(read_file(file) == content)
      << name << " is out of date. Run: PIXBENCH_REGENERATE=1 scripts/test -R ResultFields";
}

TEST(ResultFields, TheSchemaAndTheManualFollowTheDeclarations) {
  expect_generated("reports/results.schema.json", results_schema());
  expect_generated("docs/result-fields.md", result_fields_page());
}

}  // namespace
}  // namespace pixbench
