// A store is a folder of files that never change, each named by the hash of its content. It has no
// index, so writers cannot conflict. Failures are `InputError`s.

#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/model/store/digest.h"

namespace pixbench {

/// Returns the JSON files of a folder that are not hidden, in order.
std::vector<std::filesystem::path> json_files_in(const std::filesystem::path& folder);

bool is_named_by_hash(const std::filesystem::path& file);

std::filesystem::path place_in(const std::filesystem::path& folder, const std::string& text);

/// Throws if the file is named by a hash that its text no longer has.
void require_unchanged(const std::filesystem::path& file, const std::string& hash);

Digest digest_file(const std::filesystem::path& file, const std::string& text, TextPool& pool);

}  // namespace pixbench
