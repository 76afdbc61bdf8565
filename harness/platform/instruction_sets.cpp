#include "harness/platform/instruction_sets.h"

#include "generated/instruction_sets.h"

namespace pixbench {

const std::vector<std::string>& known_isas() {
#define PIXBENCH_NAME(name, is_supported) #name,
  static const std::vector<std::string> names{PIXBENCH_KNOWN_ISAS(PIXBENCH_NAME)};
#undef PIXBENCH_NAME
  return names;
}

bool host_has_isa(const std::string& isa) {
#define PIXBENCH_TEST(name, is_supported) \
  if (isa == #name) return is_supported;
  PIXBENCH_KNOWN_ISAS(PIXBENCH_TEST)
#undef PIXBENCH_TEST
  return false;
}

}  // namespace pixbench
