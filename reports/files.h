#pragma once

// Failures are `InputError`s that name the file and the cause.

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace pixbench {

void make_folder(const std::filesystem::path& folder);

/// Makes the folder, and finds out now whether files of these names could be written in it.
void require_writable_folder(const std::filesystem::path& folder,
                             const std::vector<std::string>& names);

/// Has `write` fill a temporary file, which takes the place of `path` only once it is whole.
void replace_file(const std::filesystem::path& path,
                  const std::function<void(const std::filesystem::path&)>& write);

/// As `replace_file`.
void write_file(const std::filesystem::path& path, const std::string& content);

/// Refuses a file of more than 256 MB unread.
std::string read_file(const std::filesystem::path& path);

/// As `read_file`, but turns UTF-16 with a byte-order mark, as PowerShell writes it, into UTF-8.
std::string read_text_file(const std::filesystem::path& path);

/// Of as much as can be read.
std::string hash_file(const std::filesystem::path& path);

}  // namespace pixbench
