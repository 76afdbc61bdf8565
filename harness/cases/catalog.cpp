#include "harness/cases/catalog.h"

#include <algorithm>
#include <iterator>

#include "harness/platform/instruction_sets.h"

namespace pixbench {

std::vector<std::string> VariantInfo::runnable_isas() const {
  std::vector<std::string> runnable;
  std::copy_if(isas.begin(), isas.end(), std::back_inserter(runnable), host_has_isa);
  return runnable;
}

const SuiteInfo* Catalog::find_suite(const std::string& name) const {
  for (const SuiteInfo& suite : algorithms) {
    if (suite.name == name) return &suite;
  }
  return nullptr;
}

}  // namespace pixbench
