#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace pixbench {

/// Returns the Unix time of a date or time in ISO 8601 or `git log --date=iso` format. The default
/// time zone is UTC.
std::optional<std::int64_t> parse_timestamp(std::string text);

/// Returns text such as "2027-01-05T10:00:00Z".
std::string timestamp_text(std::int64_t seconds);

}  // namespace pixbench
