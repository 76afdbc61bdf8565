#include "harness/base/hash.h"

#include <array>
#include <filesystem>
#include <fstream>

#include <fmt/format.h>
#include <xxhash.h>

namespace pixbench {

std::string hash_text(std::string_view content) {
  const XXH128_hash_t hash = XXH3_128bits(content.data(), content.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string hash_file(const std::filesystem::path& path) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  XXH3_64bits_reset(state.get());
  std::ifstream file(path, std::ios::binary);
  for (std::array<char, 65536> bytes{}; file.read(bytes.data(), bytes.size()).gcount() > 0;)
    XXH3_64bits_update(state.get(), bytes.data(), file.gcount());
  return fmt::format("{:016x}", XXH3_64bits_digest(state.get()));
}

}  // namespace pixbench
