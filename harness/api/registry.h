#pragma once

#include <map>
#include <string>

#include <pixbench/suite.h>
#include <pixbench/variant.h>

#include "harness/api/recipe.h"

namespace pixbench {

/// Everything that the executable registered before `main`.
struct Registry {
  std::map<std::string, AnySuite> suites;
  /// By full name, `algorithm/backend/schedule`.
  std::map<std::string, Variant<ParamValues>> variants;
  std::map<std::string, std::string> libraries;
  /// By the full name of a Halide variant.
  std::map<std::string, std::vector<Recipe>> recipes;
  /// Registration runs before `main` and cannot throw, so `registry()` reports its errors later.
  std::vector<std::string> mistakes;

  /// The algorithm's variant with that role, or null.
  [[nodiscard]] const Variant<ParamValues>* find(const std::string& algorithm, Role role) const;
};

/// Throws `InputError` if a name is malformed or taken twice, or a suite or reference is missing.
const Registry& registry();

void register_recipe(const std::string& variant, Recipe recipe);

}  // namespace pixbench
