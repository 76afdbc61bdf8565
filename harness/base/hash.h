#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace pixbench {

/// Returns the 128-bit XXH3 hash in hexadecimal.
std::string hash_text(std::string_view content);

/// Returns the 64-bit XXH3 hash of as much of the file as can be read, in hexadecimal.
std::string hash_file(const std::filesystem::path& path);

}  // namespace pixbench
