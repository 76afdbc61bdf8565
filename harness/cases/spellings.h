#pragma once

// Reads the values of flags as people write them. Failures are `InputError`s.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <pixbench/sweep.h>

namespace pixbench {

/// A finite number, in any locale, or nothing.
std::optional<double> parse_number(const std::string& text);

/// `flag` names the value in the error.
std::int64_t parse_whole(const std::string& flag, const std::string& text, std::int64_t min,
                         std::int64_t max);

/// The parts between separators, trimmed.
std::vector<std::string> split_at(const std::string& text, char separator);

/// `u8`, or `uint8` and the like.
PixelType parse_type(const std::string& text);

/// `WxH`, `WxHxPLANES`, or a name such as `4k`. More `ranks` allow larger planes.
Size parse_size(const std::string& text, int ranks = 1);

/// A count, or `all`.
int parse_threads(const std::string& text);

/// As `0,2-3`.
std::vector<int> parse_cpu_list(const std::string& text);

/// `NAME=VALUE`.
std::pair<std::string, std::string> parse_setting(const std::string& text);

std::string threads_text(int threads);

}  // namespace pixbench
