// The file has a line with the hash of the rest, a line of JSON, and the observations' bytes.

#include "harness/model/store/digest_cache.h"

#include <chrono>
#include <cstring>
#include <fstream>

#include <glib.h>

#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/model/run_json.h"

namespace pixbench {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::days cache_lifetime{30};

fs::path cache_of(const fs::path& store) {
  return fs::path(g_get_user_cache_dir()) / "pixbench/history" /
         hash_text(fs::canonical(store).string());
}

/// Another build may digest a file differently, so the hash covers the program too.
std::string checksum_of(std::string_view content) {
  return hash_text(hash_text(content) + hash_file("/proc/self/exe")) + "\n";
}

void remove_old_caches(const fs::path& folder) {
  std::error_code gone;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, gone)) {
    if (file.last_write_time(gone) < fs::file_time_type::clock::now() - cache_lifetime)
      fs::remove(file, gone);
  }
}

}  // namespace

DigestsByHash load_digests(const fs::path& store, TextPool& pool) {
  std::error_code absent;
  const std::uintmax_t size = fs::file_size(cache_of(store), absent);
  std::string content(absent ? 0 : size, '\0');
  std::ifstream(cache_of(store), std::ios::binary).read(content.data(), std::ssize(content));
  std::string_view rest = std::string_view(content).substr(content.find('\n') + 1);
  if (rest.empty() || !content.starts_with(checksum_of(rest))) return {};

  const Json index = parse_json(rest.substr(0, rest.find('\n')));
  rest.remove_prefix(rest.find('\n') + 1);
  for (const Json& text : index["texts"]) pool.number_of(text);
  DigestsByHash digests;
  for (const Json& file : index["files"]) {
    Digest& digest = digests[file["hash"]];
    digest = {file["identity"], record_from_json(parse_json(file["heading"].get<std::string>())),
              file["overrides"], std::vector<Observation>(file["observations"].get<std::size_t>())};
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(digest.observations.data()),
                                 digest.observations.size() * sizeof(Observation)));
  }
  return digests;
}

void save_digests(const fs::path& store, const DigestsByHash& digests, const TextPool& pool) {
  Json files = Json::array();
  for (const auto& [hash, digest] : digests) {
    files.push_back({{"hash", hash},
                     {"identity", digest.identity},
                     {"heading", json_text(record_to_json(digest.heading))},
                     {"overrides", digest.overrides},
                     {"observations", digest.observations.size()}});
  }
  const Json index{{"texts", pool.texts()}, {"files", std::move(files)}};
  std::string content = json_text(index) + "\n";
  for (const auto& [hash, digest] : digests) {
    content.append(reinterpret_cast<const char*>(digest.observations.data()),
                   digest.observations.size() * sizeof(Observation));
  }
  content.insert(0, checksum_of(content));
  try {
    const fs::path cache = cache_of(store);
    make_folder(cache.parent_path());
    remove_old_caches(cache.parent_path());
    write_file(cache, content);
  } catch (const InputError&) {
    // Without a cache the next reading is only slower.
    return;
  }
}

}  // namespace pixbench
