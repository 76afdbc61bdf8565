#include <cstdio>
#include <string_view>

#include "harness/base/exit_status.h"
#include "harness/standalone/benchmark_mode.h"
#include "harness/worker/delegate.h"
#include "harness/worker/fault_report.h"
#include "harness/worker/server.h"

int main(int argc, char** argv) {
  using namespace pixbench;
  try {
    const auto session = std::make_shared<Session>();
    const FaultReport fault_report(*session);
    const std::string_view only_argument = argc == 2 ? argv[1] : "";
    if (only_argument == serve_flag) {
      serve(*session);
      return exit_status::fine;
    }
    if (delegate().main && only_argument == delegate().flag) return delegate().main();
    return run_as_benchmark(session, argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return exit_status::bad_input;
  }
}
