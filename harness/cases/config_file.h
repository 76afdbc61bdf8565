#pragma once

#include <map>
#include <string>
#include <vector>

namespace pixbench {

/// Returns the flags in a TOML file, without their dashes, each with its values as text. Keys in
/// the table `[command]` override top-level keys, and other commands' tables are ignored. Throws
/// `InputError`.
std::map<std::string, std::vector<std::string>> read_config_file(const std::string& path,
                                                                 const std::string& command);

}  // namespace pixbench
