#include "harness/model/store/store_files.h"

#include <algorithm>

#include <fmt/format.h>

#include "harness/base/hash.h"
#include "harness/model/run_json.h"
#include "harness/model/store/provenance.h"

namespace pixbench {

namespace fs = std::filesystem;

std::vector<fs::path> json_files_in(const fs::path& folder) {
  std::error_code cause;
  std::vector<fs::path> files;
  for (const fs::path& file : fs::directory_iterator(folder, cause)) {
    // Reading a named pipe that nothing writes to would never end.
    if (std::error_code unknown; fs::is_other(file, unknown)) continue;
    if (file.extension() == ".json" && !file.filename().string().starts_with('.'))
      files.push_back(file);
  }
  if (cause)
    throw InputError(fmt::format("cannot read the store {}: {}", folder.string(), cause.message()));
  std::sort(files.begin(), files.end());
  return files;
}

bool is_named_by_hash(const fs::path& file) {
  const std::string name = file.stem();
  return name.size() == hash_text("").size() &&
         name.find_first_not_of("0123456789abcdef") == std::string::npos;
}

fs::path place_in(const fs::path& folder, const std::string& text) {
  return folder / (hash_text(text) + ".json");
}

void require_unchanged(const fs::path& file, const std::string& hash) {
  if (is_named_by_hash(file) && file.stem() != hash)
    throw InputError(
        fmt::format("cannot trust {}: it has changed since it was named by its hash; if that was "
                    "meant, rename it",
                    file.string()));
}

Digest digest_file(const fs::path& file, const std::string& text, TextPool& pool) {
  return parse_file(file, text, [&](const Json& in) {
    Digest digest = digest_of(record_from_json(in), pool);
    digest.overrides = count_overrides(in);
    return digest;
  });
}

}  // namespace pixbench
