#include "tests/profiles/stages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <string_view>
#include <thread>
#include <vector>

namespace stages {
namespace {

constexpr int stage_steps = 200'000;
constexpr std::size_t scratch_bytes = 8 << 20;
volatile std::uint32_t sink = 0;

bool is_slowed(std::string_view way) {
  static const char* const slowed = std::getenv("SLOWED");
  return slowed != nullptr && way == slowed;
}

// This is a macro, so that the time is in the function that uses it.
// NOLINTBEGIN(bugprone-macro-parentheses): the macro is a statement.
#define SPEND_STEPS(count)                                                          \
  for (std::uint32_t step = 0, steps = (count), state = sink; step < steps; ++step) \
  sink = state = (state ^ step) * 2654435761U
// NOLINTEND(bugprone-macro-parentheses)

[[gnu::always_inline]] inline void inlined_stage(int times) { SPEND_STEPS(times * stage_steps); }

}  // namespace

[[gnu::noinline]] void first_stage() { SPEND_STEPS(2 * stage_steps); }

[[gnu::noinline]] void second_stage(int times) { SPEND_STEPS(times * stage_steps); }

[[gnu::noinline]] void clearing_stage() {
  static std::vector<std::uint8_t> scratch(scratch_bytes);
  std::memset(scratch.data(), static_cast<int>(sink), scratch.size());
  std::memset(scratch.data(), scratch[sink % scratch.size()], scratch.size() - 1);
  sink = scratch[sink % scratch.size()];
}

[[gnu::noinline]] void allocating_stage() {
  auto* pages = static_cast<volatile char*>(
      mmap(nullptr, scratch_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  madvise(const_cast<char*>(pages), scratch_bytes, MADV_NOHUGEPAGE);
  for (std::size_t byte = 0; byte < scratch_bytes; byte += 4096) pages[byte] = 1;
  munmap(const_cast<char*>(pages), scratch_bytes);
}

[[gnu::noinline]] void threaded_stage() { SPEND_STEPS(8 * stage_steps); }

#ifdef STAGES_CHANGED
[[gnu::noinline]] void added_stage() { SPEND_STEPS(12 * stage_steps); }
#endif

std::uint8_t run_stages(std::uint8_t value) {
  first_stage();
  second_stage(is_slowed("second") ? 12 : 1);
  inlined_stage(is_slowed("inlined") ? 12 : 1);
  for (int repeat = 0; repeat < 8 && is_slowed("library"); ++repeat) clearing_stage();
  if (is_slowed("sleep")) usleep(5000);
  if (is_slowed("faults")) allocating_stage();
  if (is_slowed("thread")) std::thread(threaded_stage).join();
#ifdef STAGES_CHANGED
  added_stage();
#endif
  return value;
}

std::uint8_t untimed_work(std::uint8_t value) {
  SPEND_STEPS(80 * stage_steps);
  return value;
}

}  // namespace stages
