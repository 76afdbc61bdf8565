#include "harness/model/store.h"

#include <algorithm>
#include <deque>
#include <future>
#include <system_error>
#include <variant>

#include <fmt/format.h>

#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/base/text.h"
#include "harness/model/results_file.h"
#include "harness/model/run_json.h"

namespace pixbench {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t files_read_at_once = 4;
constexpr std::size_t shortest_abbreviation = 7;

void apply(const Provenance& provenance, Json& stored) {
  Json& source = stored["source"];
  if (provenance.commit) {
    const std::string own = source["commit"].is_string() ? source["commit"] : "";
    const bool abbreviates =
        provenance.commit->size() >= shortest_abbreviation && own.starts_with(*provenance.commit);
    // If the commit is replaced, the file's commit time and dirty flag no longer apply.
    if (own != *provenance.commit && !abbreviates) {
      source["commit"] = *provenance.commit;
      source["commit_time"] = nullptr;
      source["dirty"] = false;
    }
  }
  if (provenance.commit_time) source["commit_time"] = *provenance.commit_time;
  if (provenance.branch) source["branch"] = *provenance.branch;
  if (provenance.machine) stored["machine"]["name"] = *provenance.machine;
}

void note_what_is_missing(const Record& record, std::vector<std::string>& notes) {
  if (const Gate* gate = std::get_if<Gate>(&record)) {
    if (!links_two_commits(*gate))
      notes.emplace_back(
          "it joins no chain, as it does not compare two commits without uncommitted changes");
    return;
  }
  const Run& run = std::get<Run>(record);
  const std::string cure = "; to mend that, delete the stored file and add it again with ";
  if (!run.source.commit) notes.push_back("it names no commit" + cure + "--commit");
  if (!run.source.commit_time && run.started.empty())
    notes.push_back("it has no time to be ordered by" + cure + "--commit-time");
}

/// Returns the file's JSON on one line. Fields that this release does not know are kept.
std::string storable_text(const fs::path& file, const Provenance& provenance,
                          std::vector<std::string>& notes) {
  return parse_file(file, read_text_file(file), [&](Json stored) {
    const Record record = record_from_json(stored);
    if (const Gate* gate = std::get_if<Gate>(&record); gate != nullptr && gate->traffic)
      throw InputError("it is a gate of counts, and a history holds only times");
    if (!stored.contains("format")) {
      stored = run_to_json(std::get<Run>(record));
      notes = std::get<Run>(record).warnings;
    }
    apply(provenance, stored);
    // Drop the thumbnails, because they may show users' images and a store may be published.
    if (stored.contains("algorithms")) {
      for (Json& algorithm : stored["algorithms"]) algorithm.erase("thumbnails");
    }
    std::string text = json_text(stored);
    // Read the text back, because the parser accepts values that JSON cannot store, such as NaN.
    note_what_is_missing(record_from_json(parse_json(text)), notes);
    return text;
  });
}

bool holds(const fs::path& file, const std::string& text) {
  std::error_code absent;
  return fs::file_size(file, absent) == text.size() && read_file(file) == text;
}

Record read_stored(const fs::path& file) {
  const std::string text = read_file(file);
  Record record = parse_file(file, text, record_from_json);
  const std::string name = file.stem();
  const std::string hash = hash_text(text);
  if (name.size() == hash.size() &&
      name.find_first_not_of("0123456789abcdef") == std::string::npos && name != hash)
    throw InputError(
        fmt::format("cannot trust {}: it has changed since it was named by its hash; if that was "
                    "meant, rename it",
                    file.string()));
  return record;
}

std::vector<fs::path> stored_files(const fs::path& store) {
  std::error_code cause;
  std::vector<fs::path> files;
  for (const fs::path& file : fs::directory_iterator(store, cause)) {
    if (file.extension() == ".json" && !file.filename().string().starts_with('.'))
      files.push_back(file);
  }
  if (cause)
    throw InputError(fmt::format("cannot read the store {}: {}", store.string(), cause.message()));
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace

bool links_two_commits(const Gate& gate) {
  const auto is_commit = [](const Source& source) {
    return !source.commit.value_or("").empty() && !source.dirty;
  };
  return is_commit(gate.base_source) && is_commit(gate.metadata.source) &&
         gate.base_source.commit != gate.metadata.source.commit;
}

std::vector<Addition> add_to_store(const fs::path& store, const std::vector<std::string>& files,
                                   const Provenance& provenance) {
  std::vector<Addition> additions(files.size());
  std::vector<std::string> texts;
  texts.reserve(files.size());
  for (std::size_t i = 0; i < files.size(); ++i)
    texts.push_back(storable_text(record_file(files[i]), provenance, additions[i].notes));
  make_folder(store);
  for (std::size_t i = 0; i < files.size(); ++i) {
    Addition& addition = additions[i];
    addition.stored_as = store / (hash_text(texts[i]) + ".json");
    addition.was_new = !holds(addition.stored_as, texts[i]);
    if (addition.was_new) write_file(addition.stored_as, texts[i]);
  }
  return additions;
}

std::vector<std::string> read_store(
    const fs::path& store, const std::function<void(const std::string&, const Record&)>& take) {
  const std::vector<fs::path> files = stored_files(store);
  std::vector<std::string> complaints;
  std::deque<std::future<Record>> reading;
  auto next = files.begin();
  for (const fs::path& file : files) {
    for (; next != files.end() && reading.size() < files_read_at_once; ++next)
      reading.push_back(std::async(std::launch::async, read_stored, *next));
    try {
      take(file.stem(), reading.front().get());
    } catch (const InputError& error) {
      complaints.emplace_back(error.what());
    }
    reading.pop_front();
  }
  return complaints;
}

}  // namespace pixbench
