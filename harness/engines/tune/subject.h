#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "harness/measure/resolved_selection.h"
#include "harness/measure/run_config.h"

namespace pixbench::tune {

/// What is tuned: one case, and one variant. That is either a Halide variant, whose generator holds
/// the algorithm, or a variant with knobs.
class Subject {
 public:
  /// Throws `InputError`.
  Subject(const Scope& asked, Progress& progress);

  /// This scope selects only the tuned case.
  Scope scope;
  ResolvedSelection selected;
  VariantInfo like;
  Case the_case;
  RunConfig config;
  /// `recipes` covers every type, specialisation and instruction set. `recipe` is the one for the
  /// tuned case.
  std::vector<Recipe> recipes;
  Recipe recipe;

  [[nodiscard]] bool on_gpu() const { return !like.device.empty(); }
  [[nodiscard]] bool tunes_knobs() const { return recipes.empty(); }
  /// Returns true if the suite was made from the generator, whose own schedule is then the one to
  /// beat.
  [[nodiscard]] bool is_bare_generator() const {
    return suite().reference_kind == ReferenceKind::generator && !tunes_knobs();
  }
  [[nodiscard]] const SuiteInfo& suite() const {
    return *selected.catalog().find_suite(like.algorithm());
  }
  /// Returns the variant name that a module gets when `offer` is given this schedule name. In a
  /// search of knobs, every candidate has the variant's own name.
  [[nodiscard]] std::string variant_name(const std::string& schedule) const;
  /// Workers that start from now on load these modules, each under its schedule name.
  void offer(const std::vector<std::pair<std::string, std::filesystem::path>>& modules) const;
};

}  // namespace pixbench::tune
