// The variants as a plain Google Benchmark program, such as a user would write. The library's own
// loop and clock time a kernel on images from the heap, and nothing is checked.
//
// `PIXBENCH_BENCHMARKS` holds a line "VARIANT TYPE WIDTH HEIGHT PLANES THREADS" for each benchmark.

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <sstream>
#include <string>
#include <variant>
#include <vector>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "datasets/recipes.h"
#include "harness/api/registry.h"
#include "harness/platform/host.h"
#include "harness/platform/instruction_sets.h"
#include "harness/worker/cpu_device.h"
#include "harness/worker/preparation.h"
#include "tests/calibration/slowdown.h"

namespace pixbench::calibration {
namespace {

std::string best_isa(const Variant<ParamValues>& variant) {
  const auto found = std::find_if(variant.isas.begin(), variant.isas.end(), host_has_isa);
  return found == variant.isas.end() ? "" : *found;
}

class Fixture {
 public:
  Fixture(const Variant<ParamValues>& variant, const Shape& shape, int threads)
      : context_(threads, best_isa(variant)) {
    const PlannedCase planned =
        plan_in_registry(variant.name.substr(0, variant.name.find('/')), shape, {});
    for (const Shape& input : planned.shapes.inputs) {
      const View view = allocate(input);
      fill_from_dataset("noise", 1, view, 0, view.height);
      inputs_.push_back(view);
    }
    for (const Shape& output : planned.shapes.outputs) outputs_.push_back(allocate(output));
    // Trials could come to another choice in each process, so every one gets the first value.
    KnobValues trial_choices;
    for (const Knob& knob : variant.knobs) trial_choices[knob.name] = knob.values.front();
    context_.knobs() = KnobChoices(variant.knobs, {}, trial_choices);
    kernel_ = std::get<Kernel>(variant.prepare(planned.shapes, planned.params, context_));
  }

  void call() { kernel_(inputs_, outputs_, context_); }

 private:
  struct alignas(64) CacheLine {
    std::byte first{};
  };

  View allocate(const Shape& shape) {
    return View::dense(images_.emplace_back(shape.bytes() / sizeof(CacheLine) + 1).data(), shape);
  }

  CpuDevice context_;
  std::vector<std::vector<CacheLine>> images_;
  std::vector<ConstView> inputs_;
  std::vector<View> outputs_;
  Kernel kernel_;
};

void register_benchmark(const Variant<ParamValues>& variant, const Shape& shape,
                        const std::string& threads) {
  const std::string name =
      fmt::format("{}/{}/{}x{}x{}/threads={}", variant.name, type_name(shape.type), shape.width,
                  shape.height, shape.planes, threads);
  const int count = threads == "all" ? usable_threads() : std::stoi(threads);
  // The library calls this for every repetition, and the set-up takes longer than a repetition.
  const auto measure = [&variant, shape, count,
                        kept =
                            std::make_shared<std::unique_ptr<Fixture>>()](benchmark::State& state) {
    if (!*kept) *kept = std::make_unique<Fixture>(variant, shape, count);
    for ([[maybe_unused]] auto iteration : state) (*kept)->call();
  };
  // Before version 1.8 the library takes only a C string.
  const char* text = name.c_str();
  benchmark::RegisterBenchmark(text, measure);
}

void register_benchmarks() {
  const char* wanted = std::getenv("PIXBENCH_BENCHMARKS");
  std::istringstream lines(wanted == nullptr ? "" : wanted);
  std::string variant, type, threads;
  for (Shape shape;
       lines >> variant >> type >> shape.width >> shape.height >> shape.planes >> threads;)
    register_benchmark(registry().variants.at(variant), shape.as(type_named(type).value()),
                       threads);
}

}  // namespace
}  // namespace pixbench::calibration

int main(int argc, char** argv) {
  pixbench::calibration::apply_slowdowns();
  pixbench::calibration::register_benchmarks();
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
}
