#include "harness/backends/halide/func_times.h"

#include <span>
#include <string>

#include <HalideRuntime.h>

#include "harness/api/recipe.h"

namespace pixbench {

void report_func_times(Context& context) {
  // Halide's default of a millisecond would miss most calls of a quick pipeline.
  constexpr int sampling_interval_us = 150;
  halide_profiler_state* state = halide_profiler_get_state();
  if (state->pipelines == nullptr) return;
  state->sleep_time = sampling_interval_us;
  for (const halide_profiler_func_stats& func :
       std::span(state->pipelines->funcs, state->pipelines->num_funcs)) {
    context.set_counter(std::string(func_seconds_counter) + func.name,
                        1e-9 * static_cast<double>(func.time));
    context.set_counter(std::string(func_heap_counter) + func.name,
                        static_cast<double>(func.memory_peak));
  }
}

}  // namespace pixbench
