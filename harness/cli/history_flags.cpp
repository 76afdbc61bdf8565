#include "harness/cli/history_flags.h"

#include <pixbench/error.h>

#include "harness/cli/console.h"

namespace pixbench {

void HistoryFlags::add_store(CLI::App& app, const std::string& help) {
  app.add_option("--store", store, help)->option_text("DIR");
}

void HistoryFlags::add_variant_filters(CLI::App& app) {
  app.add_option("FILTER", options.filter.variants, "Only the series of these variants")
      ->option_text("...");
}

void HistoryFlags::add_machine_and_branch(CLI::App& app) {
  app.add_option("--machine", options.filter.machine, "Only the machine of this name, id or CPU")
      ->option_text("NAME");
  app.add_option("--branch", options.filter.branch, "Only this branch")->option_text("B");
}

void HistoryFlags::add_view(CLI::App& app) {
  add_machine_and_branch(app);
  app.add_option("--since", options.filter.since, "Only from this date or commit on")
      ->option_text("WHEN");
  app.add_option("--build", options.build_command,
                 "How suggested commands build a commit (as a stored gate did)")
      ->option_text("COMMAND");
}

void HistoryFlags::require_store(const CLI::App& app) const {
  const std::string& name = app.get_name();
  if (store.value_or("").empty())
    throw InputError(name.substr(name.find(' ') + 1) + " needs --store DIR");
}

History HistoryFlags::open() const {
  History history = read_history(*store, options);
  for (const std::string& complaint : history.complaints) print_warning(complaint);
  for (const std::string& conflict : history.conflicts) print_warning(conflict);
  return history;
}

}  // namespace pixbench
