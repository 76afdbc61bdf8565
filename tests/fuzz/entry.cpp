// The entry point for libFuzzer. PIXBENCH_READER names the reader to fuzz.

#include <cstdint>
#include <cstdlib>
#include <map>

#include "tests/fuzz/readers.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace pixbench::testing;
  static const std::map<std::string, bool (*)(const std::string&)> readers{
      {"protocol", try_protocol},
      {"results", try_results},
      {"import", try_import},
      {"flags", try_flags},
      {"config", try_config}};
  static const auto reader = readers.at(std::getenv("PIXBENCH_READER"));
  reader({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
