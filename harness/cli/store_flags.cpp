#include "harness/cli/store_flags.h"

#include <fmt/format.h>

#include <pixbench/error.h>

#include "harness/base/timestamp.h"
#include "harness/cli/console.h"
#include "harness/engines/history/history_engine.h"
#include "harness/model/store.h"

namespace pixbench {

void add_store_flags(CLI::App& app, StoreOptions& options) {
  Provenance& provenance = options.provenance;
  app.add_option("--store", options.store, "Keep the results in this history store")
      ->option_text("DIR");
  app.add_option("--commit", provenance.commit, "The commit to store them under (the workers' own)")
      ->option_text("ID");
  app.add_option("--commit-time", provenance.commit_time,
                 "That commit's time, which orders the history")
      ->option_text("ISO8601");
  app.add_option("--branch", provenance.branch, "The branch to store them under (the workers' own)")
      ->option_text("B");
  app.add_option("--machine", provenance.machine, "A name for this kind of machine in the store")
      ->option_text("NAME");
}

void check_store_flags(StoreOptions& options) {
  Provenance& provenance = options.provenance;
  if (!options.store &&
      (provenance.commit || provenance.commit_time || provenance.branch || provenance.machine))
    throw InputError(
        "--commit, --commit-time, --branch and --machine are for a store, and no --store DIR is "
        "given");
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
  const std::vector<Addition> additions = add_to_store(*options.store, files, options.provenance);
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (const std::string& note : additions[i].notes)
      print_note(fmt::format("{}: {}", files[i], note));
    print_line(fmt::format("{} {} as {}", files[i],
                           additions[i].was_new ? "is now stored" : "was already stored",
                           additions[i].stored_as.string()));
  }
}

History open_history(const std::string& store) {
  History history = read_history(store);
  for (const std::string& complaint : history.complaints) print_warning(complaint);
  return history;
}

}  // namespace pixbench
