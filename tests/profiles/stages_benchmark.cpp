#include <benchmark/benchmark.h>

#include "tests/profiles/stages.h"

namespace {

void BM_Stages(benchmark::State& state) {
  stages::untimed_work(0);
  for (auto _ : state) benchmark::DoNotOptimize(stages::run_stages(0));
  stages::untimed_work(0);
}
BENCHMARK(BM_Stages);

}  // namespace

BENCHMARK_MAIN();
