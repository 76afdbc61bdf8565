#include "harness/base/timestamp.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

namespace pixbench {

std::string timestamp_text(std::int64_t seconds) {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(seconds));
}

}  // namespace pixbench
