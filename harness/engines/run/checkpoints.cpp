#include "harness/engines/run/checkpoints.h"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <variant>

#include <fmt/format.h>

#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/base/text.h"
#include "harness/measure/python_program.h"
#include "harness/model/environment.h"
#include "harness/model/record.h"

namespace pixbench {
namespace {

std::filesystem::path folder_in(const std::filesystem::path& out) { return out / "unfinished"; }

std::vector<std::filesystem::path> files_on_disk(const std::filesystem::path& out) {
  std::vector<std::filesystem::path> found;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder_in(out), absent)) {
    const std::string stem = entry.path().stem();
    if (entry.path().extension() == ".json" && stem.size() == hash_text("").size() &&
        stem.find_first_not_of("0123456789abcdef") == std::string::npos)
      found.push_back(entry.path());
  }
  return found;
}

/// Returns the conditions that all groups of a run have in common.
std::string conditions_of(const ResolvedSelection& selected, const RunOptions& options,
                          const Machine& machine) {
  const Scope& scope = selected.scope();
  std::string text =
      fmt::format("{} {} {} {} {} {}", machine.id, scope.selection.seed,
                  options.samples.value_or(0), scope.timeout_s.value_or(0), scope.bits.value_or(0),
                  scope.selection.cache ? static_cast<int>(*scope.selection.cache) : -1);
  text += shell_command(scope.selection.launcher);
  for (const Tuning& tuning : scope.selection.tunings) text += tuning_text(tuning);
  for (const WorkerFile& worker : selected.workers()) {
    text += " " + hash_file(worker.path);
    // The libraries of a Python worker are not in its file.
    if (is_python_file(worker.path)) text += build_text(worker.description.build);
  }
  return text;
}

std::string identity_of(const CaseGroup& group, const ResolvedSelection& selected) {
  const Case& first = group.front();
  std::string text = fmt::format("{} {}", first.pixels_key(), first.image ? first.image->hash : 0);
  for (const Case& each : group) text += "\n" + each.label();
  for (const VariantInfo* variant : selected.variants_of(first.algorithm))
    text += "\n" + variant->name;
  return text;
}

Run read_part(const std::filesystem::path& file) {
  Record record = read_record(file);
  if (Run* run = std::get_if<Run>(&record)) return std::move(*run);
  throw InputError(file.string() + " is no part of a run");
}

}  // namespace

Checkpoints::Checkpoints(const ResolvedSelection& selected, const RunOptions& options,
                         const Machine& machine, const std::vector<CaseGroup>& groups,
                         Progress& progress)
    : out_(options.out), progress_(progress) {
  const std::string conditions = conditions_of(selected, options, machine);
  for (const CaseGroup& group : groups)
    files_.push_back(folder_in(out_) /
                     (hash_text(conditions + identity_of(group, selected)) + ".json"));

  const std::vector<std::filesystem::path> found = files_on_disk(out_);
  if (!options.resume) {
    holds_another_run_ = !found.empty();
    if (holds_another_run_)
      progress.note(options.out +
                    " holds an unfinished run; without --resume, this one replaces it");
    return;
  }
  if (found.empty())
    progress.note(options.out + " holds no unfinished run, so this one starts anew");
  for (const std::filesystem::path& file : found) {
    Run part = read_part(file);
    const auto own = std::find(files_.begin(), files_.end(), file);
    if (own == files_.end()) {
      throw InputError(fmt::format(
          "cannot resume the run in {}: {}. It was started as\n  {}\nWithout --resume, a run "
          "starts anew.",
          options.out,
          part.machine.id != machine.id ? "it ran on another machine, or on other CPUs"
                                        : "the flags, a worker or an image file differ",
          printable(shell_command(part.command))));
    }
    earlier_[own - files_.begin()] = std::move(part);
  }
}

void Checkpoints::save(std::size_t group, const Run& part) {
  if (std::exchange(holds_another_run_, false)) discard_checkpoints(out_);
  try {
    make_folder(folder_in(out_));
    write_record(files_[group], part);
  } catch (const InputError& error) {
    if (!std::exchange(has_warned_, true))
      progress_.warning(fmt::format("--resume will have to repeat cases: {}", error.what()));
  }
}

void discard_checkpoints(const std::filesystem::path& out) {
  std::error_code kept;
  for (const std::filesystem::path& file : files_on_disk(out)) std::filesystem::remove(file, kept);
  std::filesystem::remove(folder_in(out), kept);
}

}  // namespace pixbench
