#include "harness/engines/gate/benchmark_alignment.h"

#include <gmock/gmock.h>

#include "harness/base/files.h"

namespace pixbench {
namespace {

/// Returns the evidence against an executable whose entry point is at 0x1000, or "aligned".
std::string alignment_of(const std::vector<ElfFunction>& functions,
                         const std::vector<std::string>& libraries = {"libc.so.6"}) {
  return misalignment({.alignment = 64,
                       .entry_point = 0x1000,
                       .stripped = functions.front().name.empty(),
                       .functions = functions,
                       .libraries = libraries})
      .value_or("aligned");
}

TEST(BenchmarkAlignment, PassesOverColdCodeAndStaticLibraries) {
  EXPECT_EQ(alignment_of({{0x0f10, 40, "_ZL4blurRN9benchmark5StateE.cold"},
                          {0x0f50, 40, "_Z4failRN9benchmark5StateE", true},
                          {0x1000, 34, "_start", true},
                          {0x1100, 90, "_ZL4blurRN9benchmark5StateE"},
                          {0x1190, 90, "_ZN9benchmark8internal3RunERN9benchmark5StateE", true},
                          {0x1210, 90, "_ZNKSt6locale4nameEv", true},
                          {0x1290, 90, "_Znwm", true},
                          {0x12d0, 30, "_Z27_txnal_cow_string_D1_commitPv", true},
                          {0x1310, 90, "__cxa_throw", true}}),
            "aligned");
  const std::vector<ElfFunction> with_c{{0x1100, 90, "_Z6kernelv", true},
                                        {0x1190, 90, "qsort", true}};
  EXPECT_EQ(alignment_of(with_c, {}), "aligned");
  EXPECT_EQ(alignment_of(with_c), "qsort starts at 0x1190");
}

TEST(BenchmarkAlignment, NamesAnUnalignedBenchmarkOrKernel) {
  EXPECT_EQ(
      alignment_of({{0x1110, 90, "_ZL4blurRN9benchmark5StateE"}, {0x1200, 90, "_Z6kernelv", true}}),
      "blur(benchmark::State&) starts at 0x1110");
  EXPECT_EQ(alignment_of({{0x1110, 90, "_ZN12_GLOBAL__N_14blurERN9benchmark5StateE"}}),
            "(anonymous namespace)::blur(benchmark::State&) starts at 0x1110");
  EXPECT_EQ(alignment_of({{0x1100, 90, "_ZL4blurRN9benchmark5StateE"},
                          {0x1220, 90, "_ZN5image6kernelEv", true}}),
            "image::kernel() starts at 0x1220");
}

TEST(BenchmarkAlignment, JudgesAStrippedFileByTheCodeThatMustBeTheUsers) {
  const std::vector<ElfFunction> first_aligned{{0x0f10, 40}, {0x1000, 34}, {0x1030, 1},
                                               {0x1100, 90}, {0x1190, 90}, {0x1210, 90}};
  EXPECT_EQ(alignment_of(first_aligned), "aligned");
  EXPECT_EQ(alignment_of(first_aligned, {"libbenchmark.so.1", "libstdc++.so.6"}),
            "a function starts at 0x1190");
  EXPECT_EQ(alignment_of({{0x1000, 34}, {0x1110, 90}, {0x1200, 90}}),
            "a function starts at 0x1110");
}

TEST(BenchmarkAlignment, ReadsNothingFromAFileThatIsCutOffOrAbsent) {
  const std::optional<ElfCode> own = read_elf_code("/proc/self/exe");
  ASSERT_TRUE(own);
  EXPECT_THAT(own->libraries, ::testing::Contains(::testing::StartsWith("libc.so")));
  const std::filesystem::path path = ::testing::TempDir() + "cut-" + std::to_string(getpid());
  const std::string whole = read_file("/bin/sh");
  for (const std::size_t bytes : {std::size_t{0}, std::size_t{64}, whole.size() / 2}) {
    write_file(path, whole.substr(0, bytes));
    EXPECT_FALSE(read_elf_code(path)) << bytes;
  }
  std::filesystem::remove(path);
  EXPECT_FALSE(read_elf_code(path));
}

}  // namespace
}  // namespace pixbench
