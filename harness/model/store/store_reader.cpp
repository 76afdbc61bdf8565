#include "harness/model/store/store_reader.h"

#include <algorithm>
#include <deque>
#include <future>
#include <map>
#include <set>

#include <fmt/format.h>

#include <pixbench/error.h>

#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/model/benchmark_file.h"
#include "harness/model/store/digest_cache.h"
#include "harness/model/store/store_files.h"

namespace pixbench {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t files_read_at_once = 4;
/// A smaller store is read in an instant, and gets no cache.
constexpr std::size_t least_cached_files = 50;

struct StoredFile {
  fs::path path;
  Digest* digest = nullptr;
};

/// Returns the hash of a file's content, and its digest unless that is known.
std::pair<std::string, std::optional<Digest>> read_unless_known(const fs::path& file,
                                                                const DigestsByHash& known,
                                                                TextPool& pool) {
  std::string text = read_file(file);
  const std::string hash = hash_text(text);
  std::optional<Digest> digest;
  if (!known.contains(hash)) digest = digest_file(file, as_utf8(std::move(text)), pool);
  require_unchanged(file, hash);
  return {hash, std::move(digest)};
}

std::vector<StoredFile> read_files(const fs::path& store, DigestsByHash& digests,
                                   StoreContent& content) {
  const std::vector<fs::path> paths = json_files_in(store);
  const bool uses_cache = paths.size() >= least_cached_files;
  TextPool pool;
  DigestsByHash cached = uses_cache ? load_digests(store, pool) : DigestsByHash();
  std::vector<std::pair<fs::path, std::string>> hashes;
  std::deque<std::future<std::pair<std::string, std::optional<Digest>>>> reading;
  auto next = paths.begin();
  for (const fs::path& path : paths) {
    for (; next != paths.end() && reading.size() < files_read_at_once; ++next)
      reading.push_back(std::async(std::launch::async, read_unless_known, *next, std::cref(cached),
                                   std::ref(pool)));
    try {
      auto [hash, digest] = reading.front().get();
      if (digest) digests.emplace(hash, std::move(*digest));
      hashes.emplace_back(path, hash);
    } catch (const InputError& error) {
      content.complaints.emplace_back(error.what());
    }
    reading.pop_front();
  }
  const bool has_news = !digests.empty();
  std::vector<StoredFile> files;
  for (const auto& [path, hash] : hashes) {
    digests.insert(cached.extract(hash));
    files.push_back({path, &digests.at(hash)});
  }
  if (uses_cache && (has_news || !cached.empty())) save_digests(store, digests, pool);
  content.texts.assign(pool.texts().begin(), pool.texts().end());
  return files;
}

/// A run that has the store as its `--out` leaves its times there in Google Benchmark's format too.
bool is_stray_export(const StoredFile& file) {
  const Run& run = metadata_of(file.digest->heading);
  return file.path.filename() == "benchmark.json" && run.imported() &&
         run.command == std::vector<std::string>{exporting_program};
}

/// `history add` keeps one copy of a measurement, but parallel jobs and older releases keep more.
void keep_best_copies(std::vector<StoredFile> files, StoreContent& content) {
  std::erase_if(files, is_stray_export);
  std::stable_sort(files.begin(), files.end(), [](const StoredFile& a, const StoredFile& b) {
    return is_better_copy(*a.digest, *b.digest);
  });
  std::map<std::string, const StoredFile*> kept;
  std::multimap<std::string, const Digest*> by_start;
  for (const StoredFile& file : files) {
    const Run& run = metadata_of(file.digest->heading);
    if (const auto other = kept.find(file.digest->identity); other != kept.end()) {
      if (!is_better_copy(*other->second->digest, *file.digest) &&
          metadata_of(other->second->digest->heading).source.commit != run.source.commit)
        content.conflicts.push_back(fmt::format(
            "{} has the measurement of {} under another commit, and is left out; delete the one "
            "that is wrong",
            file.path.string(), other->second->path.string()));
      continue;
    }
    const auto [first, last] = by_start.equal_range(run.started);
    if (!run.complete && std::any_of(first, last, [&](const auto& other) {
          return resumes(*other.second, *file.digest);
        }))
      continue;
    kept.emplace(file.digest->identity, &file);
    by_start.emplace(run.started, file.digest);
  }
  for (const auto& [identity, file] : kept)
    content.digests.emplace_back(std::move(*file->digest)).file = file->path;
}

}  // namespace

StoreContent read_store(const fs::path& store) {
  StoreContent content;
  DigestsByHash digests;
  keep_best_copies(read_files(store, digests, content), content);
  content.annotations = read_annotations(store, content.complaints);
  return content;
}

}  // namespace pixbench
