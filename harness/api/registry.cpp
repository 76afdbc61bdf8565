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

bool complete_and_validate(Registry& all) {
  for (const auto& registration : std::exchange(all.deferred, {})) {
    try {
      registration();
    } catch (const std::exception& error) {
      all.mistakes.emplace_back(error.what());
    }
  }
  if (!all.mistakes.empty()) throw InputError(all.mistakes.front());
  for (const auto& [name, variant] : all.variants) {
    if (!all.suites.contains(algorithm_of(name))) {
      throw InputError("the variant " + name + " has no suite in this worker");
    }
  }
  for (const auto& [name, suite] : all.suites) {
    if (!suite.info.reference.empty() && all.reference_of(name) == nullptr) {
      throw InputError("the suite " + name + " names " + suite.info.reference +
                       " as its reference, and this worker has no such variant");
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

const Variant<ParamValues>* Registry::reference_of(const std::string& algorithm) const {
  const std::string& named = suites.at(algorithm).info.reference;
  if (named.empty()) return find(algorithm, Role::reference);
  const auto found = variants.find(algorithm + "/" + named);
  return found == variants.end() ? nullptr : &found->second;
}

const Registry& registry() {
  [[maybe_unused]] static const bool valid = complete_and_validate(growing_registry());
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

void keep_only_algorithms(const std::set<std::string>& names) {
  const auto is_other = [&](const auto& entry) {
    return !names.contains(algorithm_of(entry.first));
  };
  std::erase_if(growing_registry().suites, is_other);
  std::erase_if(growing_registry().variants, is_other);
}

void register_recipe(const std::string& variant, Recipe recipe) {
  growing_registry().recipes[variant].push_back(std::move(recipe));
}

void register_later(std::function<void()> registration) {
  growing_registry().deferred.push_back(std::move(registration));
}

Registration register_kernels_hash(const std::string& backend, const std::string& hash) {
  growing_registry().kernels[backend] = hash;
  return {};
}

Registration register_library(const std::string& name, const std::string& version) {
  growing_registry().libraries[name] = version;
  return {};
}

}  // namespace pixbench
