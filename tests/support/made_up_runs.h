#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "harness/model/run.h"

namespace pixbench::testing {

inline Result timed(const std::string& schedule, double seconds, int threads = all_threads,
                    std::int64_t side = 100) {
  return {.case_label = "blur/" + std::to_string(side) + "/threads=" + std::to_string(threads),
          .variant = "blur/" + schedule,
          .worker = "cpu",
          .algorithm = "blur",
          .shape = {PixelType::u8, side, side},
          .params = {{"radius", 3}},
          .changed_params = {"radius"},
          .dataset = "scene",
          .input_hash = "pixels",
          .threads = threads,
          .bytes = 2 * side * side,
          .measured = {.samples_s = {2 * seconds, seconds}},
          .floor_s = seconds / 4};
}

inline Run run_with(std::vector<Result> results) {
  return {.complete = true,
          .started = "2027-01-01T00:00:00Z",
          .machine = {.id = "first", .cpu = "First CPU", .cores = 8},
          .source = {.branch = "main"},
          .workers = {{"cpu", {.compiler = "GNU 12", .libraries = {{"halide", "21"}}}}},
          .results = std::move(results)};
}

}  // namespace pixbench::testing
