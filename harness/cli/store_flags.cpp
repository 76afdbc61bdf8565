#include "harness/cli/store_flags.h"

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include <pixbench/error.h>

#include "harness/base/timestamp.h"
#include "harness/cases/selection_flags.h"
#include "harness/cli/console.h"
#include "harness/model/store/store_writer.h"

namespace pixbench {
namespace {

/// An unset variable of a CI system gives an empty name, a detached checkout gives HEAD, and a
/// branch's first push gives zeros.
bool names_nothing(const std::string& name) {
  return name.empty() || name == "HEAD" || name == "@" || name == "(no branch)" ||
         name.starts_with("(HEAD detached") || name.starts_with("HEAD^") ||
         name.starts_with("HEAD~") ||
         (name.size() >= 40 && name.find_first_not_of('0') == std::string::npos);
}

void drop_if_meaningless(const char* flag, std::optional<std::string>& name) {
  if (!name) return;
  boost::trim(*name);
  if (!names_nothing(*name)) return;
  print_note(fmt::format("{} '{}' names nothing definite, so it is ignored", flag, *name));
  name.reset();
}

void print_addition(const Addition& addition) {
  for (const std::string& note : addition.notes)
    print_note(fmt::format("{}: {}", addition.name, note));
  if (addition.stored_as.empty()) return;
  print_line(fmt::format("{} {} as {}", addition.name,
                         addition.was_new ? "is now stored" : "was already stored",
                         addition.stored_as.string()));
}

}  // namespace

void add_store_flags(CLI::App& app, StoreOptions& options) {
  Provenance& provenance = options.provenance;
  app.add_option("--store", options.store, "Keep the results in this history store")
      ->option_text("DIR");
  app.add_option("--commit", provenance.commit, "The commit to store them under (the workers' own)")
      ->option_text("ID");
  app.add_option("--commit-time", provenance.commit_time,
                 "That commit's time, which orders it if its ancestry does not")
      ->option_text("ISO8601");
  add_repeating(app, "--parent", provenance.parents, "ID", "A parent of that commit; may repeat");
  app.add_option("--branch", provenance.branch, "The branch to store them under (the workers' own)")
      ->option_text("B");
  app.add_option("--machine", provenance.machine, "A name for this kind of machine in the store")
      ->option_text("NAME");
}

void check_store_flags(StoreOptions& options) {
  Provenance& provenance = options.provenance;
  if (!options.store && (provenance.commit || provenance.commit_time ||
                         !provenance.parents.empty() || provenance.branch || provenance.machine))
    throw InputError(
        "--commit, --commit-time, --parent, --branch and --machine are for a store, and no --store "
        "DIR is "
        "given");
  drop_if_meaningless("--commit", provenance.commit);
  drop_if_meaningless("--branch", provenance.branch);
  drop_if_meaningless("--machine", provenance.machine);
  std::erase_if(provenance.parents, names_nothing);
  if (provenance.branch) provenance.branch = plain_branch(*provenance.branch);
  if (provenance.commit && provenance.commit->starts_with('-'))
    throw InputError(fmt::format("--commit: '{}' is no commit", *provenance.commit));
  if (!provenance.commit_time) return;
  const std::optional<std::int64_t> time = parse_timestamp(*provenance.commit_time);
  if (!time)
    throw InputError(
        fmt::format("--commit-time takes ISO 8601, as in 2027-01-05T10:00:00Z, not '{}'",
                    *provenance.commit_time));
  provenance.commit_time = timestamp_text(*time);
}

void keep_in_store(const std::vector<std::string>& files, const StoreOptions& options) {
  for (const Addition& addition : add_to_store(*options.store, files, options.provenance))
    print_addition(addition);
}

void keep_in_store(const Record& record, const std::string& name, const StoreOptions& options) {
  print_addition(add_to_store(*options.store, record, name, options.provenance));
}

}  // namespace pixbench
