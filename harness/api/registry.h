#pragma once

#include <functional>
#include <map>
#include <set>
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
  /// By backend, the hash of its variants' sources, if the build gave one.
  std::map<std::string, std::string> kernels;
  /// By the full name of a Halide variant.
  std::map<std::string, std::vector<Recipe>> recipes;
  /// Registration runs before `main` and cannot throw, so `registry()` reports its errors later.
  std::vector<std::string> mistakes;
  std::vector<std::function<void()>> deferred;

  /// The algorithm's variant with that role, or null.
  [[nodiscard]] const Variant<ParamValues>* find(const std::string& algorithm, Role role) const;
  /// The variant that defines the algorithm's output, or null if it has none.
  [[nodiscard]] const Variant<ParamValues>* reference_of(const std::string& algorithm) const;
};

/// Throws `InputError` if a name is malformed or taken twice, or if a suite or the reference that a
/// suite names is missing.
const Registry& registry();

/// Removes every other algorithm, with its variants.
void keep_only_algorithms(const std::set<std::string>& names);

Registration register_kernels_hash(const std::string& backend, const std::string& hash);

void register_recipe(const std::string& variant, Recipe recipe);

/// Puts off a registration that needs more than static initialisation can offer, until the registry
/// is first read. What it throws becomes a mistake.
void register_later(std::function<void()> registration);

}  // namespace pixbench
