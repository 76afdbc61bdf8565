#pragma once

#include <string>
#include <vector>

#include <pixbench/error.h>

namespace pixbench {

/// The error for an unknown `name`, with the nearest of the `valid` ones. `kind` is a noun.
InputError unknown_name(const std::string& kind, const std::string& name,
                        const std::vector<std::string>& valid);

/// Lower case, with `_` for `-`: how our own names are spelt.
std::string plain_spelling(std::string name);

/// A filter is a glob in which `*` crosses `/`. It also matches whatever lies under it.
bool matches_filter(const std::string& filter, const std::string& variant);

bool matches_any(const std::vector<std::string>& filters, const std::string& variant);
bool matches_some(const std::string& filter, const std::vector<std::string>& variants);

/// Joins words so that a shell splits them again as they are.
std::string shell_command(const std::vector<std::string>& words);

}  // namespace pixbench
