#pragma once

// Failures are `InputError`s that name the file and the cause.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace pixbench {

inline constexpr std::uintmax_t largest_file_bytes = 256'000'000;

void make_folder(const std::filesystem::path& folder);

/// Makes the folder, and finds out now whether files of these names could be written in it.
void require_writable_folder(const std::filesystem::path& folder,
                             const std::vector<std::string>& names);

/// Calls `write` to fill a temporary file, which replaces `path` only once it is complete.
void replace_file(const std::filesystem::path& path,
                  const std::function<void(const std::filesystem::path&)>& write);

/// Writes the file atomically, through `replace_file`.
void write_file(const std::filesystem::path& path, const std::string& content);

/// Reads a file or a pipe. Refuses more than 256 MB.
std::string read_file(const std::filesystem::path& path);

/// Converts UTF-16 with a byte-order mark, which PowerShell writes, and returns other text as it
/// is.
std::string as_utf8(std::string bytes);

/// Works like `read_file`, and then like `as_utf8`.
std::string read_text_file(const std::filesystem::path& path);

}  // namespace pixbench
