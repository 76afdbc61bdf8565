// A Google Benchmark program on a scripted clock. BENCHMARKS holds `name=behaviour` on each line.
// A behaviour is microseconds, `error`, `crash` or `hang`, and then any of these settings:
//
//   iterations N, repetitions N, threads N, aggregates_only 1   as in the library
//   set_up N              the first iteration takes N microseconds more,
//   set_up_calls N        but only in the first N calls of the function
//   error_from_call N     this call and all later ones report an error before their loop
//   error_in_call N       only this call reports an error, after its loop

#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include <benchmark/benchmark.h>

namespace {

struct Script {
  std::string behaviour;
  std::map<std::string, int> settings;

  [[nodiscard]] int get(const std::string& name, int otherwise = 0) const {
    return settings.contains(name) ? settings.at(name) : otherwise;
  }
};

void behave(benchmark::State& state, const Script& script) {
  static std::atomic<int> calls = 0;
  const int call = ++calls;
  const std::string& behaviour = script.behaviour;
  if (const char* log = std::getenv("TURNS"))
    std::ofstream(log, std::ios::app) << getpid() << ' ' << behaviour << '\n';
  if (behaviour == "error") return state.SkipWithError("no input file");
  if (behaviour == "crash") std::abort();
  if (behaviour == "hang") pause();
  if (call >= script.get("error_from_call", call + 1)) return state.SkipWithError("worn out");
  // A benchmark with fixed iterations may have prepared only that many inputs.
  if (script.get("iterations") > 0 && state.max_iterations != script.get("iterations"))
    std::abort();

  // Reading the clock costs something, which only many iterations make small.
  double extra_us = 0.5;
  if (call <= script.get("set_up_calls", call)) extra_us += script.get("set_up");
  const double iteration_us = std::stod(behaviour) * (1 + getpid() % 5 * 1e-3);
  for ([[maybe_unused]] auto iteration : state) {
    state.SetIterationTime((iteration_us + extra_us) * 1e-6);
    extra_us = 0;
  }
  if (call == script.get("error_in_call")) state.SkipWithError("wrong result");
}

void register_script(const std::string& line) {
  const std::size_t equals = line.rfind('=');
  std::istringstream words(line.substr(equals + 1));
  Script script;
  words >> script.behaviour;
  for (std::string name; words >> name;) words >> script.settings[name];
  auto* added = benchmark::RegisterBenchmark(line.substr(0, equals).c_str(), behave, script);
  added->UseManualTime();
  if (const int count = script.get("iterations")) added->Iterations(count);
  if (const int count = script.get("repetitions")) added->Repetitions(count);
  if (const int count = script.get("threads")) added->Threads(count);
  if (script.get("aggregates_only") != 0) added->ReportAggregatesOnly();
}

}  // namespace

int main(int argc, char** argv) {
  std::istringstream lines(std::getenv("BENCHMARKS"));
  for (std::string line; std::getline(lines, line);) register_script(line);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::RunSpecifiedBenchmarks();
}
