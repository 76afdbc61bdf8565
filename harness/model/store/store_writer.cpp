#include "harness/model/store/store_writer.h"

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include <fmt/format.h>

#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/model/benchmark_file.h"
#include "harness/model/results_file.h"
#include "harness/model/run_json.h"
#include "harness/model/store/store_files.h"

namespace pixbench {
namespace {

namespace fs = std::filesystem;

std::string storable_text(const Json& record) {
  std::string text = json_text(record);
  // This leaves room for a correction of its commit, branch or machine.
  if (text.size() > largest_file_bytes - 1'000'000)
    throw InputError("in a store it would be larger than the limit of 255 MB");
  return text;
}

void note_what_is_missing(const Record& record, std::vector<std::string>& notes) {
  if (const Gate* gate = std::get_if<Gate>(&record)) {
    if (!links_two_commits(*gate))
      notes.emplace_back(
          "it joins no chain, as it does not compare two commits without uncommitted changes");
    return;
  }
  const Run& run = std::get<Run>(record);
  if (!run.source.commit) notes.emplace_back("it names no commit; add it again with --commit");
  if (!run.source.commit_time && run.started.empty())
    notes.emplace_back("it has no time to be ordered by; add it again with --commit-time");
}

/// Returns the start that a file written by a store gives. Its keys are sorted, so in a run that
/// field is near the end, and the rest need not be read.
std::string start_in(const fs::path& file) {
  constexpr std::string_view key = R"(,"started":")";
  std::error_code unreadable;
  const std::uintmax_t size = fs::file_size(file, unreadable);
  if (unreadable) return "";
  for (const std::uintmax_t most : {std::uintmax_t{4096}, largest_file_bytes}) {
    std::string tail(std::min(size, most), '\0');
    std::ifstream(file, std::ios::binary)
        .seekg(-std::ssize(tail), std::ios::end)
        .read(tail.data(), std::ssize(tail));
    if (const std::size_t at = tail.rfind(key); at != std::string::npos)
      return tail.substr(at + key.size(), tail.find('"', at + key.size()) - at - key.size());
  }
  return "";
}

class StoreWriter {
 public:
  StoreWriter(fs::path store, Provenance flags)
      : store_(std::move(store)), flags_(std::move(flags)) {}

  void take_path(const fs::path& path) {
    std::error_code unreadable;
    if (!fs::is_directory(path, unreadable)) return take(path, read_text_file(path));
    const std::size_t before = incoming_.size();
    for (const fs::path& file : json_files_in(path)) take_from_folder(file);
    for (const fs::path& inner : std::set<fs::path>(fs::directory_iterator(path), {})) {
      if (fs::is_directory(inner, unreadable) && fs::exists(record_file(inner), unreadable))
        left_out_.push_back({.name = inner, .notes = {"it is a folder, so name it to add it"}});
    }
    if (incoming_.size() == before)
      throw InputError(fmt::format("the folder {} holds no results.json, gate.json or other record",
                                   path.string()));
  }

  /// Fields that this release does not know are kept.
  void take(const fs::path& name, const std::string& text) {
    incoming_.push_back(parse_file(name, text, [&](Json in) {
      Incoming next{.addition = {.name = name}};
      const Record record = record_from_json(in);
      if (const Gate* gate = std::get_if<Gate>(&record); gate != nullptr && gate->traffic)
        throw InputError("it is a gate of counts, and a history holds only times");
      if (!in.contains("format")) {
        in = run_to_json(std::get<Run>(record));
        next.addition.notes = std::get<Run>(record).warnings;
      }
      // Drop the thumbnails, because they may show users' images and a store may be published.
      if (in.contains("algorithms")) {
        for (Json& algorithm : in["algorithms"]) algorithm.erase("thumbnails");
      }
      next.own = {{"source", in.value("source", Json::object())},
                  {"machine", in.value("machine", Json::object())}};
      apply_provenance(flags_, in, next.provenance_notes);
      next.text = storable_text(in);
      // Read the text back, because the parser accepts values that JSON cannot store, such as NaN.
      next.digest = digest_of(record_from_json(parse_json(next.text)), pool_);
      return next;
    }));
  }

  std::vector<Addition> write() {
    make_folder(store_);
    find_possible_copies();
    std::vector<Addition> additions = left_out_;
    for (Incoming& each : incoming_) {
      write(each);
      additions.push_back(std::move(each.addition));
    }
    return additions;
  }

 private:
  struct Incoming {
    Addition addition;
    /// The source and the machine that the file itself gives.
    Json own;
    /// These hold if the store has no copy.
    std::vector<std::string> provenance_notes;
    std::string text;
    Digest digest;
  };
  struct Held {
    fs::path path;
    Digest digest;
  };

  void take_from_folder(const fs::path& file) {
    try {
      take(file, read_text_file(file));
    } catch (const InputError& error) {
      if (file.filename() == "results.json" || file.filename() == "gate.json") throw;
      left_out_.push_back(
          {.name = file, .notes = {fmt::format("it is left out: {}", error.what())}});
      return;
    }
    // This file repeats the times of the run beside it.
    const Run& run = metadata_of(incoming_.back().digest.heading);
    if (run.imported() && run.command == std::vector<std::string>{exporting_program} &&
        fs::exists(file.parent_path() / "results.json"))
      incoming_.pop_back();
  }

  /// Copies of a measurement started at the same time. Files that users named are not ours to
  /// replace.
  void find_possible_copies() {
    for (const Incoming& each : incoming_) held_[metadata_of(each.digest.heading).started];
    for (const fs::path& file : json_files_in(store_)) {
      if (!is_named_by_hash(file)) continue;
      const auto same_start = held_.find(start_in(file));
      if (same_start == held_.end()) continue;
      try {
        const std::string text = read_file(file);
        require_unchanged(file, hash_text(text));
        same_start->second.push_back({file, digest_file(file, text, pool_)});
      } catch (const InputError&) {
        // A damaged file is no copy, and reading the store reports it.
        continue;
      }
    }
  }

  void merge(const Held& best, Incoming& next) {
    const Json stored = parse_json(read_file(best.path));
    Json merged = stored;
    if (resumes(next.digest, best.digest)) {
      merged = parse_json(next.text);
      copy_provenance(stored, merged);
      next.addition.notes.emplace_back("it replaces the unfinished run that it resumed");
    }
    merge_provenance(next.own, flags_, merged, next.addition.notes);
    next.text = merged == stored ? read_file(best.path) : json_text(merged);
    next.digest = digest_file(best.path, next.text, pool_);
  }

  void write(Incoming& next) {
    Addition& addition = next.addition;
    std::vector<Held>& held = held_[metadata_of(next.digest.heading).started];
    const auto copies = std::stable_partition(held.begin(), held.end(), [&](const Held& other) {
      return !is_same_measurement(other.digest, next.digest);
    });
    if (copies == held.end()) {
      add_new(addition.notes, next.provenance_notes);
    } else {
      merge(*std::min_element(
                copies, held.end(),
                [](const Held& a, const Held& b) { return is_better_copy(a.digest, b.digest); }),
            next);
    }
    note_what_is_missing(next.digest.heading, addition.notes);
    addition.stored_as = place_in(store_, next.text);
    addition.was_new = std::none_of(
        copies, held.end(), [&](const Held& copy) { return copy.path == addition.stored_as; });
    if (addition.was_new) write_file(addition.stored_as, next.text);
    // A copy that stays behind is harmless, since reading counts a measurement once.
    std::error_code kept;
    for (auto copy = copies; copy != held.end(); ++copy) {
      if (copy->path != addition.stored_as) fs::remove(copy->path, kept);
    }
    held.erase(copies, held.end());
    held.push_back({addition.stored_as, std::move(next.digest)});
  }

  fs::path store_;
  Provenance flags_;
  TextPool pool_;
  std::vector<Incoming> incoming_;
  std::vector<Addition> left_out_;
  /// The stored files, by the start of their runs.
  std::map<std::string, std::vector<Held>> held_;
};

}  // namespace

std::vector<Addition> add_to_store(const fs::path& store, const std::vector<std::string>& paths,
                                   const Provenance& provenance) {
  StoreWriter writer(store, provenance);
  for (const std::string& path : paths) writer.take_path(path);
  return writer.write();
}

Addition add_to_store(const fs::path& store, const Record& record, const std::string& name,
                      const Provenance& provenance) {
  StoreWriter writer(store, provenance);
  writer.take(name, json_text(record_to_json(record)));
  return writer.write().front();
}

}  // namespace pixbench
