#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "harness/driver/fleet.h"
#include "harness/protocol/steps.h"

namespace pixbench::tune {

/// What is tuned: one case, and the Halide variant whose generator holds the algorithm.
class Subject {
 public:
  /// Throws `InputError`.
  explicit Subject(const Scope& asked);

  /// Picks just the case.
  Scope scope;
  Fleet fleet;
  VariantInfo like;
  Case the_case;
  Entry entry;
  /// For every type, specialisation and instruction set, and the one for the case.
  std::vector<Recipe> recipes;
  Recipe recipe;

  [[nodiscard]] bool on_gpu() const { return !like.device.empty(); }
  /// The full name of a module that is offered under this schedule name.
  [[nodiscard]] std::string variant_name(const std::string& schedule) const;
  /// Workers that start from now on load these modules, each under its schedule name.
  void offer(const std::vector<std::pair<std::string, std::filesystem::path>>& modules) const;
};

}  // namespace pixbench::tune
