// A Google Benchmark program on a scripted clock. BENCHMARKS holds `name=behaviour` on each line,
// where a behaviour is microseconds, `error`, `crash` or `hang`.

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include <benchmark/benchmark.h>

namespace {

void behave(benchmark::State& state, const std::string& behaviour) {
  if (const char* log = std::getenv("TURNS"))
    std::ofstream(log, std::ios::app) << getpid() << ' ' << behaviour << '\n';
  if (behaviour == "error") return state.SkipWithError("no input file");
  if (behaviour == "crash") std::abort();
  if (behaviour == "hang") pause();
  for ([[maybe_unused]] auto iteration : state)
    state.SetIterationTime(std::stod(behaviour) * (1 + getpid() % 5 * 1e-3) * 1e-6);
}

}  // namespace

int main(int argc, char** argv) {
  std::istringstream lines(std::getenv("BENCHMARKS"));
  for (std::string line; std::getline(lines, line);) {
    const std::size_t equals = line.rfind('=');
    benchmark::RegisterBenchmark(line.substr(0, equals).c_str(), behave, line.substr(equals + 1))
        ->UseManualTime();
  }
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::RunSpecifiedBenchmarks();
}
