#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>

#include "harness/model/store/digest.h"

namespace pixbench {

/// Digests by the hash of their files' content, so that none can be out of date.
using DigestsByHash = std::unordered_map<std::string, Digest>;

/// Returns the digests that this very program last kept for a store, and fills the empty pool with
/// their texts. A cache that is missing or damaged holds none.
DigestsByHash load_digests(const std::filesystem::path& store, TextPool& pool);

/// Keeps them in the user's cache folder, if that can be written.
void save_digests(const std::filesystem::path& store, const DigestsByHash& digests,
                  const TextPool& pool);

}  // namespace pixbench
