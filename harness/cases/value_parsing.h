#pragma once

// Reads the values of flags as people write them. Failures are `InputError`s.

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <pixbench/sweep.h>

#include "harness/base/text.h"

namespace pixbench {

/// Parses a finite number, whatever the locale. Returns nothing for any other text.
std::optional<double> parse_number(const std::string& text);

/// `flag` names the value in the error.
std::int64_t parse_whole(const std::string& flag, const std::string& text, std::int64_t min,
                         std::int64_t max);

/// Accepts a fraction such as `0.001`, or a percentage such as `0.1%`, from 0 to `max`.
double parse_share(const std::string& flag, const std::string& text, double max);

/// Accepts a name such as `u8`, or an alias such as `uint8`.
PixelType parse_type(const std::string& text);

/// Accepts `WxH`, `WxHxPLANES`, or a name such as `4k`. The size limit grows with `ranks`.
Size parse_size(const std::string& text, int ranks = 1);

/// Returns the names that `parse_size` accepts.
std::vector<std::string> size_names();

/// Accepts a count, or `all`.
int parse_threads(const std::string& text);

/// Accepts CPU numbers and ranges, such as `0,2-3`.
std::vector<int> parse_cpu_list(const std::string& text);

/// Splits `NAME=VALUE` into the name and the value.
std::pair<std::string, std::string> parse_setting(const std::string& flag, const std::string& text);

std::string threads_text(int threads);

}  // namespace pixbench
