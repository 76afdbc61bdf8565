// MPI jobs whose last rank fails, each in a different way.

#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <stdexcept>

#include "harness/backends/mpi/mpi.h"
#include "tests/support/fake_clock.h"
#include "tests/support/settings.h"

namespace {
bool barrier_since_last_call = false;
}  // namespace

// MPI lets a program wrap any of its functions in this way.
int MPI_Ibarrier(MPI_Comm communicator, MPI_Request* request) {
  barrier_since_last_call = true;
  return PMPI_Ibarrier(communicator, request);
}

namespace pixbench::mpi {
namespace {

/// A build with this setting claims that rows do not depend on each other, and exchanges none.
const bool has_reach = testing::setting("WITHOUT_REACH").empty();

const Suite<NoParams> suite{
    .name = "shift_down",
    .summary = "Each row moves down by one.",
    .types = {PixelType::u8},
    .plan =
        [](const Shape& shape, const NoParams&) {
          return Plan{.inputs = {{"input", shape}},
                      .outputs = {{"output", shape}},
                      .reach = RowReach{has_reach ? 1 : 0}};
        },
    .presets = {.quick = {{.sizes = {{67, 40}}, .datasets = {"noise"}}}},
};

void shift_down(Inputs inputs, Outputs outputs, const NoParams& /*params*/ = {}) {
  for (std::int64_t y = 0; y < inputs[0].height; ++y) {
    for (std::int64_t x = 0; x < inputs[0].width; ++x)
      outputs[0].at<std::uint8_t>(x, y) = inputs[0].nearest<std::uint8_t>(x, y - 1);
  }
}

/// The job exchanges no ghost rows, so its output is correct only when it has a single rank.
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

/// Returns a kernel that is correct on any number of ranks, if it exchanges rows in every call.
Kernel exchanging(bool only_once = false) {
  return [only_once, ghost = std::vector<std::uint8_t>()](Inputs inputs, Outputs outputs,
                                                          Context& context) mutable {
    const Job& job = job_of(context);
    const ConstView& in = inputs[0];
    const auto width = static_cast<int>(in.width);
    shift_down(inputs, outputs);
    if (!has_reach) return;
    if (!only_once || ghost.empty()) {
      ghost.resize(width);
      MPI_Sendrecv(in.raw_row(in.height - 1), width, MPI_BYTE, (job.rank() + 1) % job.ranks(), 0,
                   ghost.data(), width, MPI_BYTE, MPI_ANY_SOURCE, 0, job.communicator(),
                   MPI_STATUS_IGNORE);
    }
    if (job.rank() > 0) std::copy(ghost.begin(), ghost.end(), outputs[0].row<std::uint8_t>(0));
  };
}

Registration exchanging_job(const std::string& name, bool only_once) {
  return mpi::register_variant(
      suite, {.name = name, .prepare = [=](const Shapes&, const NoParams&, Context&) {
                return Prepared(exchanging(only_once));
              }});
}

/// On a fake clock, rank r takes r + 1 times `call_s`.
Registration clocked(const std::string& name, double call_s, bool needs_barrier) {
  const Kernel kernel = [=](Inputs inputs, Outputs outputs, Context& context) {
    if (!std::exchange(barrier_since_last_call, false) && needs_barrier)
      throw std::runtime_error("the ranks did not start together");
    exchanging()(inputs, outputs, context);
  };
  return mpi::register_variant(
      suite, {.name = name, .prepare = [=](const Shapes&, const NoParams&, Context& context) {
                return Prepared(testing::lasting({(job_of(context).rank() + 1) * call_s}, kernel));
              }});
}

[[maybe_unused]] const std::array registrations{
    clocked("clocked_long", 3e-3, true),
    clocked("clocked_short", 2e-6, false),
    exchanging_job("exchanges", false),
    exchanging_job("exchanges_once", true),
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
