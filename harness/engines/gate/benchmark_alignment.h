#pragma once

#include <optional>
#include <string>

#include "harness/platform/elf_file.h"

namespace pixbench {

/// Returns the evidence, if there is any, that an executable's own functions do not start at
/// multiples of 64 bytes, where `pixbench::aligned_code` places them.
std::optional<std::string> misalignment(const ElfCode& code);

/// Returns a notice with the remedy, unless the executable's code is aligned. `side` is "base" or
/// "candidate". If `path` is a script, the file that is read is `started`, the executable that the
/// benchmark's report names.
std::optional<std::string> alignment_notice(const std::string& side, const std::string& path,
                                            const std::string& started);

}  // namespace pixbench
