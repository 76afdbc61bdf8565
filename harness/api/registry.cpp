#include "harness/api/registry.h"

#include <algorithm>
#include <utility>

namespace pixbench {
namespace {

Registry& growing_registry() {
  static Registry instance;
  return instance;
}

std::string algorithm_of(const std::string& variant) {
  return variant.substr(0, variant.find('/'));
}

bool validate(const Registry& all) {
  if (!all.mistakes.empty()) throw InputError(all.mistakes.front());
  for (const auto& [name, variant] : all.variants) {
    if (!all.suites.contains(algorithm_of(name))) {
      throw InputError("the variant " + name + " has no suite in this worker");
    }
  }
  for (const auto& [name, suite] : all.suites) {
    if (all.find(name, Role::reference) == nullptr) {
      throw InputError("the algorithm " + name + " has no reference in this worker");
    }
  }
  return true;
}

}  // namespace

const Variant<ParamValues>* Registry::find(const std::string& algorithm, Role role) const {
  for (const auto& [name, variant] : variants) {
    if (variant.role == role && algorithm_of(name) == algorithm) return &variant;
  }
  return nullptr;
}

const Registry& registry() {
  [[maybe_unused]] static const bool valid = validate(growing_registry());
  return growing_registry();
}

Registration register_any_suite(AnySuite suite) {
  Registry& all = growing_registry();
  const std::string name = suite.info.name;
  if (!all.suites.emplace(name, std::move(suite)).second) {
    all.mistakes.push_back("two suites are named " + name);
  }
  return {};
}

Registration register_any_variant(const std::string& algorithm, Variant<ParamValues> variant) {
  Registry& all = growing_registry();
  const std::string name = algorithm + "/" + variant.name;
  variant.name = name;
  if (std::count(name.begin(), name.end(), '/') != 2) {
    all.mistakes.push_back("the variant " + name + " is not named algorithm/backend/schedule");
  } else if (!all.variants.emplace(name, std::move(variant)).second) {
    all.mistakes.push_back("two variants are named " + name);
  }
  return {};
}

void register_recipe(const std::string& variant, Recipe recipe) {
  growing_registry().recipes[variant].push_back(std::move(recipe));
}

Registration register_library(const std::string& name, const std::string& version) {
  growing_registry().libraries[name] = version;
  return {};
}

}  // namespace pixbench
