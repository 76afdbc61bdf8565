#include "reports/environment_list.h"

namespace pixbench {

PageList environment_list(const Environment& environment) {
  PageList list;
  for (const auto& [name, value] : environment)
    list.emplace_back(PageObject{{"name", name}, {"value", value}});
  return list;
}

}  // namespace pixbench
