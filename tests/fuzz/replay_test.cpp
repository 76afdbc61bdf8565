// Replays the fuzzer's seed inputs, and every input on which it has found a bug.

#include <filesystem>

#include <gtest/gtest.h>

#include "harness/base/files.h"
#include "tests/fuzz/readers.h"

namespace pixbench::testing {
namespace {

void replay(const std::string& reader, bool (*attempt)(const std::string&)) {
  int seeds = 0;
  for (const auto& file : std::filesystem::directory_iterator(PIXBENCH_FUZZ_INPUTS "/" + reader)) {
    const bool is_refused = file.path().filename().string().starts_with("refused");
    seeds += is_refused ? 0 : 1;
    EXPECT_EQ(attempt(read_file(file)), !is_refused) << file.path();
  }
  EXPECT_GT(seeds, 0);
}

TEST(FuzzedInputs, OfTheProtocol) { replay("protocol", try_protocol); }
TEST(FuzzedInputs, OfResults) { replay("results", try_results); }
TEST(FuzzedInputs, OfImports) { replay("import", try_import); }
TEST(FuzzedInputs, OfFlags) { replay("flags", try_flags); }
TEST(FuzzedInputs, OfConfigFiles) { replay("config", try_config); }

}  // namespace
}  // namespace pixbench::testing
