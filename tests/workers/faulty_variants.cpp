// A small algorithm with one right variant, and one for each way in which a variant can be bad.

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string_view>

#include <pixbench/variant.h>

/// A tuning candidate from unruly_generator.cpp adds this value to each pixel, so its output is
/// wrong from its third call on. The name starts with `halide_` because a worker exports only such
/// names.
extern "C" int halide_test_is_late() {
  static std::atomic<int> pixels = 0;
  return ++pixels > 2 * 67 * 45 ? 1 : 0;
}

namespace pixbench {
namespace {

using Pixel = std::uint8_t;

const Suite<NoParams> suite{
    .name = "invert",
    .summary = "255 minus each pixel.",
    .types = {PixelType::u8},
    .plan =
        [](const Shape& shape, const NoParams&) {
          return Plan{{{"input", shape}}, {{"output", shape}}};
        },
    .presets = {.quick = {{.sizes = {{67, 45}}}}},
};

void invert(Inputs inputs, Outputs outputs, const NoParams& /*params*/ = {}) {
  const ConstView& input = inputs[0];
  for (std::int64_t plane = 0; plane < input.planes; ++plane) {
    for (std::int64_t y = 0; y < input.height; ++y) {
      for (std::int64_t x = 0; x < input.width; ++x)
        outputs[0].at<Pixel>(x, y, plane) = ~input.at<Pixel>(x, y, plane);
    }
  }
}

/// A variant that inverts correctly, and then does `mischief(input, output)`.
template <class Mischief>
Registration right_then(const std::string& name, Mischief mischief) {
  return register_variant(suite,
                          {.name = "test/" + name,
                           .idea = "<b>" + name + "</b>",
                           .prepare = [=](const Shapes&, const NoParams&, Context&) -> Prepared {
                             return [=](Inputs inputs, Outputs outputs, Context&) {
                               invert(inputs, outputs);
                               mischief(inputs[0], outputs[0]);
                             };
                           }});
}

Registration preparing(const std::string& name, const std::function<Prepared(Context&)>& prepare,
                       std::vector<std::string> isas = {}) {
  return register_variant(suite, {.name = "test/" + name,
                                  .isas = std::move(isas),
                                  .prepare = [=](const Shapes&, const NoParams&, Context& context) {
                                    return prepare(context);
                                  }});
}

/// Repeats the first pixel's inverse, up to `overshoot` samples past the end.
Registration interleaved(const std::string& name, int overshoot) {
  const auto prepare = [=](const Shapes& shapes, const NoParams&, Context& context) -> Prepared {
    const std::int64_t planes = shapes.inputs[0].planes;
    context.set_counter("planes", static_cast<double>(planes));
    return [=](Inputs in, Outputs out, Context&) {
      for (std::int64_t y = 0; y < out[0].height; ++y) {
        for (std::int64_t x = 0; x < out[0].width + (y + 1 == out[0].height ? overshoot : 0); ++x)
          out[0].at<Pixel>(x, y) = ~in[0].at<Pixel>(x % planes, 0);
      }
    };
  };
  return register_variant(suite,
                          {.name = "interleaved/" + name, .interleaved = true, .prepare = prepare});
}

void start_daemon() {
  if (fork() != 0) return;
  setsid();
  std::ofstream("forked") << "yes";
  for (;;) pause();
}

template <class AnyView>
auto* past_the_end(const AnyView& view) {
  return view.template row<Pixel>(view.height - 1, view.planes - 1) + view.width;
}

[[maybe_unused]] const std::array registrations{
    register_suite(suite),
    register_reference(suite, invert),
    right_then("right", [](const ConstView&, const View&) {}),
    right_then("wrong_corner",
               [](const ConstView&, const View& out) { past_the_end(out)[-1] ^= 1; }),
    right_then("wrong_when_wide",
               [](const ConstView&, const View& out) {
                 if (out.width >= 100 && out.height >= 6) out.at<Pixel>(99, 5) ^= 1;
               }),
    right_then("writes_past_end",
               [](const ConstView&, const View& out) { *past_the_end(out) = 7; }),
    right_then("writes_into_padding",
               [](const ConstView&, const View& out) {
                 if (out.row_stride > out.width && out.height > 1) out.row<Pixel>(0)[out.width] = 7;
               }),
    right_then("reads_past_end",
               [](const ConstView& in, const View&) {
                 [[maybe_unused]] const volatile Pixel outside = *past_the_end(in);
               }),
    right_then("writes_input",
               [](const ConstView& in, const View&) { *const_cast<Pixel*>(in.row<Pixel>(0)) = 7; }),
    right_then("offset_in_32_bits",
               [](const ConstView& in, const View& out) {
                 const auto offset = static_cast<std::uint32_t>((in.height - 1) * in.row_stride);
                 out.at<Pixel>(0, out.height - 1) = ~in.row<Pixel>(0)[offset];
               }),
    right_then("crashes",
               [](const ConstView&, const View&) {
                 std::puts("last words \x1b[2J<script>");
                 std::abort();
               }),
    right_then("exits", [](const ConstView&, const View&) { _exit(0); }),
    right_then("throws",
               [](const ConstView&, const View&) { throw std::runtime_error("out of ideas"); }),
    right_then("hangs",
               [](const ConstView&, const View&) {
                 for (;;) pause();
               }),
    right_then("chatters",
               [](const ConstView&, const View&) {
                 for (int line = 0; line < 2000; ++line)
                   std::puts(R"({"outcome": {"status": "ok"}, "samples_s": [1e-9]})");
               }),
    right_then("sends_nonsense",
               [](const ConstView&, const View&) {
                 constexpr std::string_view nonsense = "[[not a reply\n";
                 if (write(3, nonsense.data(), nonsense.size()) < 0) std::abort();
               }),
    right_then("answers_twice",
               [](const ConstView&, const View&) {
                 constexpr std::string_view twice =
                     "{\"outcome\": {}, \"samples_s\": [1e-9]}\n{\"outcome\": {}}\n";
                 if (write(3, twice.data(), twice.size()) < 0) std::abort();
               }),
    right_then("floods",
               [](const ConstView&, const View&) {
                 for (const std::string line(9999, 'x');;) std::puts(line.c_str());
               }),
    right_then("forks", [](const ConstView&, const View&) { fork(); }),
    right_then("forks_and_waits",
               [](const ConstView&, const View&) {
                 if (fork() == 0) _exit(0);
                 wait(nullptr);
               }),
    right_then("leaves_a_daemon", [](const ConstView&, const View&) { start_daemon(); }),
    right_then("hangs_with_a_daemon",
               [](const ConstView&, const View&) {
                 start_daemon();
                 for (;;) pause();
               }),
    // This variant imitates the Linux out-of-memory killer by killing itself.
    right_then("is_killed_for_memory",
               [](const ConstView&, const View&) {
                 std::cout << "oom_score_adj " << std::ifstream("/proc/self/oom_score_adj").rdbuf()
                           << std::flush;
                 raise(SIGKILL);
               }),
    // This variant imitates Linux by counting throttled time in the test's fake cgroup files.
    right_then("is_throttled",
               [](const ConstView&, const View&) {
                 static int runs = 0;
                 std::ofstream("cgroup/cpu.stat") << "throttled_usec " << 1000 * ++runs << '\n';
               }),
    // On a flat image, repeating the first pixel is correct only if the channels are interleaved.
    interleaved("first_pixel_everywhere", 0),
    interleaved("misses_last_sample", -1),
    interleaved("writes_past_end", 1),
    right_then("takes_long", [](const ConstView&, const View&) { usleep(300'000); }),
    preparing("writes_nothing", [](Context&) { return [](Inputs, Outputs, Context&) {}; }),
    preparing("works_only_once",
              [](Context&) {
                return [done = false](Inputs inputs, Outputs outputs, Context&) mutable {
                  if (!std::exchange(done, true)) invert(inputs, outputs);
                };
              }),
    preparing("declines", [](Context&) { return Decline{"not today"}; }),
    preparing("needs_missing_isa", [](Context&) { return Decline{"never reached"}; },
              {"imaginary"}),
    preparing("wrong_on_baseline",
              [](Context& context) {
                return [spoil = context.isa() == "baseline"](Inputs inputs, Outputs outputs,
                                                             Context&) {
                  invert(inputs, outputs);
                  outputs[0].at<Pixel>(0, 0) ^= static_cast<Pixel>(spoil);
                };
              },
              {"avx2", "baseline"}),
};

}  // namespace
}  // namespace pixbench
