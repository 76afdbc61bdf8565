#pragma once

#include <string>
#include <vector>

#include <pixbench/error.h>

namespace pixbench {

/// Returns the error for an unknown `name`, which suggests the nearest `valid` names. `kind` is a
/// noun such as "dataset".
InputError unknown_name(const std::string& kind, const std::string& name,
                        const std::vector<std::string>& valid);

/// Converts to lower case and replaces `-` with `_`, which is how pixbench spells its names.
std::string normalised_name(std::string name);

/// A filter is a glob in which `*` also matches `/`. It may match just the leading components of a
/// name, so `median` matches `median/halide/manual`.
bool matches_filter(const std::string& filter, const std::string& variant);

/// Returns true if `part` is a whole slash-separated component of a filter or a variant's name.
bool has_component(const std::string& path, const std::string& part);

bool matches_any(const std::vector<std::string>& filters, const std::string& variant);
bool matches_some(const std::string& filter, const std::vector<std::string>& variants);

}  // namespace pixbench
