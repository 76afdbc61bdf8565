#include "harness/engines/traffic/occupancy.h"

#include <algorithm>
#include <map>

namespace pixbench {
namespace {

struct MultiprocessorLimits {
  int warps;
  int blocks;
  std::int64_t shared_kilobytes;
};

// These are from the table of compute capabilities in NVIDIA's CUDA C++ Programming Guide.
const std::map<int, MultiprocessorLimits> multiprocessor_limits{
    {75, {32, 16, 64}},  {80, {64, 32, 164}}, {86, {48, 16, 100}},  {87, {48, 16, 164}},
    {89, {48, 24, 100}}, {90, {64, 32, 228}}, {100, {64, 32, 228}}, {120, {48, 24, 100}}};

// A multiprocessor has four register files, and each warp lies in one of them.
constexpr int register_files = 4;
constexpr int registers_in_file = 16384;

std::int64_t rounded_up(std::int64_t value, std::int64_t step) {
  return (value + step - 1) / step * step;
}

}  // namespace

std::optional<double> occupancy_of(int architecture, int block_threads, int registers,
                                   std::int64_t shared_bytes) {
  const auto found = multiprocessor_limits.find(architecture);
  if (found == multiprocessor_limits.end() || block_threads < 1) return std::nullopt;
  const MultiprocessorLimits& limits = found->second;
  const std::int64_t warps = rounded_up(block_threads, 32) / 32;
  const std::int64_t warp_registers = rounded_up(std::int64_t{32} * std::max(registers, 1), 256);
  // From sm_80 on, the system takes 1 KB of shared memory for each block.
  const std::int64_t block_bytes =
      architecture < 80 ? rounded_up(shared_bytes, 256) : rounded_up(shared_bytes + 1024, 128);
  const std::int64_t blocks =
      std::min({std::int64_t{limits.blocks}, limits.warps / warps,
                register_files * (registers_in_file / warp_registers) / warps,
                (limits.shared_kilobytes << 10) / std::max<std::int64_t>(block_bytes, 1)});
  return static_cast<double>(blocks * warps) / limits.warps;
}

}  // namespace pixbench
