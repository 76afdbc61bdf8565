#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace pixbench {

/// Seconds since 1970 of an ISO 8601 date or time, or one as `git log --date=iso` prints it.
/// Without a zone it is UTC.
std::optional<std::int64_t> parse_timestamp(std::string text);

/// As "2027-01-05T10:00:00Z".
std::string timestamp_text(std::int64_t seconds);

}  // namespace pixbench
