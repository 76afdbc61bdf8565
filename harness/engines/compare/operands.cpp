#include "harness/engines/compare/operands.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <system_error>

#include <fmt/format.h>

#include "harness/base/files.h"
#include "harness/base/text.h"
#include "harness/engines/compare/compare_engine.h"
#include "harness/model/record.h"
#include "harness/model/run_json.h"
#include "harness/model/store/store_files.h"
#include "harness/model/store/store_reader.h"

namespace pixbench {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_stored_repeats = 10;

struct Operand {
  std::optional<std::string> label;
  std::string path;
};

struct LabelledFiles {
  std::string label;
  std::vector<fs::path> files;
};

/// Splits `[LABEL=]FILE`. Both parts may contain "=", so it looks for a split whose file exists.
Operand split_operand(const std::string& text) {
  std::error_code unreadable;
  if (fs::exists(text, unreadable)) return {std::nullopt, text};
  for (std::size_t at = text.find('=', 1); at != std::string::npos; at = text.find('=', at + 1)) {
    if (fs::exists(text.substr(at + 1), unreadable))
      return {text.substr(0, at), text.substr(at + 1)};
  }
  return {std::nullopt, text.substr(text.find('=') + 1)};
}

std::string label_from(const fs::path& file) {
  const std::string folder = file.parent_path().filename();
  const bool is_usual_name = file.filename() == "results.json" || file.filename() == "score.json" ||
                             file.filename() == "benchmark.json";
  return is_usual_name && !folder.empty() && folder != "." ? folder : file.stem().string();
}

StoredTimes read_times(const fs::path& file) {
  return parse_file(file, read_text_file(file), [](const Json& in) {
    Record record = record_from_json(in);
    if (!std::holds_alternative<Run>(record))
      throw InputError("it is a gate, which holds ratios and no times; 'pixbench report' shows it");
    return StoredTimes{std::get<Run>(std::move(record)), score_figures_from_json(in)};
  });
}

bool is_store(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_directory(path, unreadable) && !fs::exists(record_file(path), unreadable) &&
         !json_files_in(path).empty();
}

/// Runs are repeats only if they are of one kind and of one commit.
std::string series_of(const Digest& digest) {
  const Run& run = std::get<Run>(digest.heading);
  const bool is_score = run.command.size() > 1 && run.command[1] == "score";
  return fmt::format("{} {} {} {}", is_score, run.imported(), run.source.commit.value_or(""),
                     run.source.dirty);
}

/// Takes the latest commit that every machine ran, or else each machine's own latest.
std::vector<LabelledFiles> machines_of(const fs::path& store, Progress& progress) {
  StoreContent content = read_store(store);
  for (const std::string& complaint : content.complaints) progress.warning(complaint);
  std::vector<Digest>& digests = content.digests;
  std::erase_if(digests,
                [](const Digest& each) { return !std::holds_alternative<Run>(each.heading); });
  if (digests.empty()) throw InputError(store.string() + " holds no run and no score");
  std::stable_sort(digests.begin(), digests.end(), [](const Digest& a, const Digest& b) {
    return metadata_of(a.heading).started > metadata_of(b.heading).started;
  });
  using MachineKey = std::pair<std::string, std::string>;
  std::map<MachineKey, std::vector<const Digest*>> by_machine;
  std::map<std::string, std::set<MachineKey>> machines_of_series;
  for (const Digest& digest : digests) {
    const Machine& machine = metadata_of(digest.heading).machine;
    const MachineKey key{machine.name.value_or(machine.cpu + ", " + counted(machine.cores, "core")),
                         machine.id};
    by_machine[key].push_back(&digest);
    machines_of_series[series_of(digest)].insert(key);
  }
  const auto common = std::find_if(digests.begin(), digests.end(), [&](const Digest& digest) {
    return machines_of_series[series_of(digest)].size() == by_machine.size();
  });
  std::vector<LabelledFiles> machines;
  for (const auto& [key, own] : by_machine) {
    const Digest& chosen = common != digests.end() ? *common : *own.front();
    LabelledFiles& machine = machines.emplace_back(LabelledFiles{key.first});
    for (const Digest* digest : own) {
      if (series_of(*digest) == series_of(chosen) && machine.files.size() < most_stored_repeats)
        machine.files.push_back(digest->file);
    }
    const std::optional<std::string>& commit = metadata_of(chosen.heading).source.commit;
    progress.note(fmt::format("{}: taking {}{}", machine.label,
                              counted(std::ssize(machine.files), "run"),
                              commit ? " of commit " + short_commit(*commit) : ""));
  }
  return machines;
}

}  // namespace

std::vector<LabelledRun> read_operands(const std::vector<std::string>& operands,
                                       Progress& progress) {
  std::vector<LabelledFiles> all;
  std::set<std::string> labels;
  std::map<std::string, std::size_t> typed_labels;
  const auto add = [&](LabelledFiles each) {
    while (!labels.insert(each.label).second) each.label += fmt::format(" ({})", all.size() + 1);
    all.push_back(std::move(each));
  };
  for (const std::string& text : operands) {
    const Operand operand = split_operand(text);
    std::vector<LabelledFiles> found;
    if (is_store(operand.path)) {
      found = machines_of(operand.path, progress);
    } else {
      found = {{label_from(record_file(operand.path)), {record_file(operand.path)}}};
    }
    if (!operand.label || found.size() > 1) {
      for (LabelledFiles& each : found) {
        if (operand.label) each.label = *operand.label + " " + each.label;
        add(std::move(each));
      }
      continue;
    }
    const auto [known, is_new] = typed_labels.emplace(*operand.label, all.size());
    if (is_new) add({*operand.label});
    std::vector<fs::path>& files = all[known->second].files;
    files.insert(files.end(), found.front().files.begin(), found.front().files.end());
  }
  std::vector<LabelledRun> runs;
  for (const LabelledFiles& each : all) {
    std::vector<StoredTimes> files;
    files.reserve(each.files.size());
    for (const fs::path& file : each.files) files.push_back(read_times(file));
    runs.push_back(merge_repeats(each.label, std::move(files)));
  }
  return runs;
}

}  // namespace pixbench
