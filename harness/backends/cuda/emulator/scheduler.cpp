#include "harness/backends/cuda/emulator/scheduler.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>
#include <vector>

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <fmt/format.h>
#include <pixbench_emulator/keywords.h>

#include "harness/backends/cuda/emulator/guarded_pages.h"

// Reading these is no memory traffic.
__constant__ dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace pixbench::emulator {
namespace {

namespace context = boost::context;

enum class State { ready, at_barrier, at_exchange, finished };

// As the source of an exchange, this asks for one bit from each lane.
constexpr int all_lanes = -1;

struct Thread {
  context::fiber fiber;
  context::fiber scheduler;
  dim3 index;
  int lane = 0;
  State state = State::finished;
  int line = 0;
  unsigned mask = 0;
  int source = 0;
  std::uint64_t given = 0;
  std::uint64_t taken = 0;
};

Order order = Order::forwards;
Thread* current = nullptr;
const std::function<void()>* current_kernel = nullptr;
void* current_shared = nullptr;
LaunchCounter* current_counter = nullptr;

void suspend(State state, int line) {
  Thread& self = *current;
  self.state = state;
  self.line = line;
  self.scheduler = std::move(self.scheduler).resume();
}

/// Fibers are reused for every block. They are never unwound, because a fault leaves them inside a
/// kernel.
std::span<Thread> threads_for(dim3 block) {
  static auto* const all = new std::vector<Thread>(1024);
  const std::span threads(all->data(), std::size_t{block.x} * block.y * block.z);
  for (unsigned i = 0; i < threads.size(); ++i) {
    Thread& thread = threads[i];
    thread.index = {i % block.x, i / block.x % block.y, i / block.x / block.y};
    thread.lane = static_cast<int>(i % warp_lanes);
    if (thread.fiber) continue;
    thread.fiber = context::fiber(
        std::allocator_arg, context::protected_fixedsize_stack(thread_stack_bytes),
        [&thread, i](context::fiber&& scheduler) {
          thread.scheduler = std::move(scheduler);
          // Stagger the stacks, which would otherwise all compete for one
          // cache set.
          [[maybe_unused]] void* volatile stagger = __builtin_alloca(i % 61 * 64 + 1);
          for (;;) {
            (*current_kernel)();
            suspend(State::finished, 0);
          }
          return context::fiber();
        });
  }
  return threads;
}

template <class Visit>
void in_order(std::int64_t count, Visit visit) {
  for (std::int64_t step = 0; step < count; ++step)
    visit(order == Order::forwards ? step : count - 1 - step);
}

/// Releases each lane whose partners have all reached the same warp exchange.
bool complete_exchanges(std::span<Thread> warp) {
  bool released = false;
  unsigned considered = 0;
  for (const Thread& first : warp) {
    if (first.state != State::at_exchange || (considered >> first.lane & 1) != 0) continue;
    unsigned arrived = 0;
    unsigned absent = 0;
    unsigned votes = 0;
    for (const Thread& other : warp) {
      const bool is_here =
          other.state == State::at_exchange && other.line == first.line && other.mask == first.mask;
      (is_here ? arrived : absent) |= 1U << other.lane;
      votes |= static_cast<unsigned>(is_here && other.given != 0) << other.lane;
    }
    considered |= arrived;
    if ((absent & first.mask) != 0) continue;
    for (Thread& lane : warp) {
      if ((arrived >> lane.lane & 1) == 0) continue;
      // What a lane outside the mask would give is undefined.
      lane.taken = lane.source == all_lanes                          ? votes & lane.mask
                   : ((arrived & lane.mask) >> lane.source & 1) != 0 ? warp[lane.source].given
                                                                     : ~std::uint64_t{0};
      lane.state = State::ready;
    }
    released = true;
  }
  return released;
}

void run_warp(std::span<Thread> warp) {
  bool exchanging = false;
  do {
    in_order(std::ssize(warp), [&](std::int64_t lane) {
      current = &warp[lane];
      if (current->state != State::ready) return;
      threadIdx = current->index;
      if (current_counter != nullptr) current_counter->enter_lane(current->lane);
      current->fiber = std::move(current->fiber).resume();
      LaunchCounter::leave_lane();
      exchanging |= warp[lane].state == State::at_exchange;
    });
  } while (exchanging && complete_exchanges(warp));
  current = nullptr;
  if (current_counter != nullptr) current_counter->count_warp();
}

std::string whereabouts(const Thread& thread) {
  const std::string who =
      fmt::format("thread ({}, {}, {})", thread.index.x, thread.index.y, thread.index.z);
  if (thread.state == State::finished) return who + " has returned";
  return fmt::format("{} waits at the {} on line {}", who,
                     thread.state == State::at_barrier ? "barrier" : "warp exchange", thread.line);
}

std::optional<std::string> run_block(std::span<Thread> threads) {
  for (;;) {
    for (Thread& thread : threads) thread.state = State::ready;
    in_order((std::ssize(threads) + warp_lanes - 1) / warp_lanes, [&](std::int64_t warp) {
      const auto rest = threads.subspan(warp * warp_lanes);
      run_warp(rest.first(std::min<std::size_t>(warp_lanes, rest.size())));
    });
    const Thread& first = threads.front();
    for (const Thread& thread : threads) {
      if (thread.state != first.state || thread.line != first.line) {
        return fmt::format("divergent barrier in block ({}, {}, {}): {}, but {}", blockIdx.x,
                           blockIdx.y, blockIdx.z, whereabouts(first), whereabouts(thread));
      }
    }
    if (first.state == State::at_exchange)
      return "the masks of a warp exchange disagree: " + whereabouts(first);
    if (current_counter != nullptr) current_counter->end_interval(first.state == State::at_barrier);
    if (first.state == State::finished) return std::nullopt;
  }
}

}  // namespace

void set_order(Order chosen) { order = chosen; }

std::optional<std::string> run_grid(dim3 grid, dim3 block, std::size_t shared_bytes,
                                    const std::function<void()>& kernel, LaunchCounter* counter) {
  gridDim = grid;
  blockDim = block;
  current_kernel = &kernel;
  const GuardedPages shared(shared_bytes, 16, order == Order::forwards);
  shared.set_open(true);
  current_shared = shared.data();
  current_counter = counter;
  if (counter != nullptr) counter->set_dynamic_shared(shared.data(), shared_bytes);
  const std::span<Thread> threads = threads_for(block);
  std::optional<std::string> fault;
  in_order(std::int64_t{grid.x} * grid.y * grid.z, [&](std::int64_t index) {
    if (fault) return;
    blockIdx = {static_cast<unsigned>(index % grid.x),
                static_cast<unsigned>(index / grid.x % grid.y),
                static_cast<unsigned>(index / grid.x / grid.y)};
    std::memset(current_shared, poison_byte, shared_bytes);
    fault = run_block(threads);
  });
  return fault;
}

bool is_in_kernel() { return current != nullptr; }

void lack(const char* feature) {
  std::fprintf(stderr, "pixbench's CUDA emulator lacks %s\n", feature);
  std::abort();
}

void* block_shared_memory() {
  if (current == nullptr) lack("extern __shared__ arrays outside a function");
  return current_shared;
}

void wait_for_block(int line) { suspend(State::at_barrier, line); }

std::uint64_t exchange_in_warp(unsigned mask, std::uint64_t value, int source, int line) {
  Thread& self = *current;
  self.mask = mask;
  self.given = value;
  self.source = source;
  suspend(State::at_exchange, line);
  return self.taken;
}

unsigned vote_in_warp(unsigned mask, bool vote, int line) {
  return exchange_in_warp(mask, vote ? 1 : 0, all_lanes, line);
}

int own_lane() { return current->lane; }

}  // namespace pixbench::emulator
