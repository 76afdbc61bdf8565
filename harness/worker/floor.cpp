#include "harness/worker/floor.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "harness/worker/limit_loops.h"

namespace pixbench {
namespace {

using std::int64_t;

struct Way {
  bool streaming_stores;
  /// A thread works at this many positions in each buffer at once. More keep more prefetchers busy.
  int streams;
  /// A thread moves this many cache lines of the largest buffer before it switches buffers.
  int64_t burst;
};

constexpr std::array<Way, 6> ways{{{false, 1, 16},
                                   {false, 4, 4},
                                   {false, 1, 1 << 30},
                                   {true, 1, 16},
                                   {true, 4, 4},
                                   {true, 1, 1 << 30}}};

void move_share(LineMover* mover, const Way& way, Inputs inputs, Outputs outputs, int64_t share,
                int64_t shares) {
  thread_local std::vector<LineRun> runs;
  runs.clear();
  int64_t longest = 1;
  const auto add = [&](const ConstView& view, bool written) {
    const int64_t lines = view.shape().bytes() / line_bytes;
    for (int64_t piece = share * way.streams; piece < (share + 1) * way.streams; ++piece) {
      const int64_t begin = lines * piece / (shares * way.streams);
      const int64_t end = lines * (piece + 1) / (shares * way.streams);
      runs.push_back(
          {const_cast<std::byte*>(view.raw_row(0)) + begin * line_bytes, end - begin, 0, written});
      longest = std::max(longest, end - begin);
    }
  };
  for (const ConstView& input : inputs) add(input, false);
  for (const View& output : outputs) add(output, true);
  const int64_t rounds = (longest + way.burst - 1) / way.burst;
  for (LineRun& run : runs) run.burst = (run.lines + rounds - 1) / rounds;
  mover(runs.data(), std::ssize(runs), rounds, way.streaming_stores);
}

/// `memcpy` may be faster than our loops, for example by using `rep movsb`.
void copy_bytes(Inputs inputs, Outputs outputs, Context& context) {
  const int64_t bytes = inputs[0].shape().bytes();
  context.parallel_for(context.threads(), [&](int64_t share, int) {
    const int64_t begin = bytes * share / context.threads();
    const int64_t end = bytes * (share + 1) / context.threads();
    std::memcpy(outputs[0].raw_row(0) + begin, inputs[0].raw_row(0) + begin, end - begin);
  });
}

}  // namespace

std::vector<Kernel> cpu_floor_kernels(const Shapes& shapes, int threads) {
  std::vector<Kernel> kernels;
  const auto add = [&](const Way& way, int shares) {
    kernels.emplace_back([way, shares, mover = best_limit_loops().move_lines](
                             Inputs inputs, Outputs outputs, Context& context) {
      context.parallel_for(shares, [&](int64_t share, int) {
        move_share(mover, way, inputs, outputs, share, shares);
      });
    });
  };
  for (const Way& way : ways) add(way, threads);
  // A small image is done before a second thread has started.
  if (threads > 1 && shapes.inputs[0].bytes() < 1 << 20) add(ways[2], 1);
  if (shapes.inputs.size() == 1 && shapes.outputs.size() == 1 &&
      shapes.inputs[0].bytes() == shapes.outputs[0].bytes()) {
    kernels.emplace_back(copy_bytes);
  }
  return kernels;
}

}  // namespace pixbench
