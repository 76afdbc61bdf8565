// Jobs whose last rank goes bad, each in another way.

#include <unistd.h>

#include <csignal>
#include <fstream>
#include <stdexcept>

#include "harness/devices/mpi.h"

namespace pixbench::mpi {
namespace {

const Suite<NoParams> suite{
    .name = "shift_down",
    .summary = "Each row moves down by one.",
    .types = {PixelType::u8},
    .plan =
        [](const Shape& shape, const NoParams&) {
          return Plan{
              .inputs = {{"input", shape}}, .outputs = {{"output", shape}}, .reach = RowReach{1}};
        },
    .presets = {.quick = {{.sizes = {{67, 40}}, .datasets = {"noise"}}}},
};

void shift_down(Inputs inputs, Outputs outputs, const NoParams& /*params*/ = {}) {
  for (std::int64_t y = 0; y < inputs[0].height; ++y) {
    for (std::int64_t x = 0; x < inputs[0].width; ++x)
      outputs[0].at<std::uint8_t>(x, y) = inputs[0].nearest<std::uint8_t>(x, y - 1);
  }
}

/// It sends no ghost row, and so is right on one rank only.
Registration job(const std::string& name, void (*mischief)()) {
  const Kernel kernel = [=](Inputs inputs, Outputs outputs, Context& context) {
    shift_down(inputs, outputs);
    if (job_of(context).rank() + 1 == job_of(context).ranks()) mischief();
  };
  return mpi::register_variant(
      suite, {.name = name, .prepare = [=](const Shapes&, const NoParams&, Context&) -> Prepared {
                return kernel;
              }});
}

[[maybe_unused]] const std::array registrations{
    register_suite(suite),
    register_reference(suite, shift_down),
    job("without_ghosts", [] { std::puts("a kernel may print"); }),
    job("dies", [] { std::raise(SIGKILL); }),
    job("throws", [] { throw std::runtime_error("no such luck"); }),
    job("hangs",
        [] {
          std::ofstream("hanging").flush();
          std::signal(SIGTERM, SIG_IGN);
          for (;;) pause();
        }),
};

}  // namespace
}  // namespace pixbench::mpi
