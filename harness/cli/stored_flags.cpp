#include "harness/cli/stored_flags.h"

#include <fmt/format.h>

#include "reports/timestamp.h"

namespace pixbench {

void add_store_flags(CLI::App& app, StoreOrder& order) {
  Provenance& provenance = order.provenance;
  app.add_option("--store", order.store, "Keep the results in this history store")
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

void check_store_flags(StoreOrder& order) {
  Provenance& provenance = order.provenance;
  if (!order.store &&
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

std::optional<Command> parse_compare(CLI::App& app, Arguments arguments) {
  CompareCommand command;
  app.add_option("FILE", command.files,
                 "[LABEL=]FILE: a results.json or its folder, or Google Benchmark's JSON")
      ->required()
      ->option_text("...");
  app.add_flag("--json", command.json, "Print JSON");
  app.add_flag("--csv", command.csv, "Print CSV");
  app.add_option("--out", command.out, "Also write report.html, compare.json and compare.csv here")
      ->option_text("DIR");
  app.footer("Speed-ups are over the first file.");
  if (!parse_flags(app, arguments.count, arguments.values)) return std::nullopt;
  if (command.json && command.csv)
    throw InputError("give --json or --csv, not both; --out DIR writes both");
  return command;
}

std::optional<Command> parse_history_add(CLI::App& app, Arguments arguments) {
  HistoryAddCommand command;
  app.add_option("FILE", command.files,
                 "A results.json or gate.json or its folder, or Google Benchmark's JSON")
      ->required()
      ->option_text("...");
  add_store_flags(app, command.order);
  if (!parse_flags(app, arguments.count, arguments.values)) return std::nullopt;
  if (!command.order.store) throw InputError("history add needs --store DIR");
  check_store_flags(command.order);
  return command;
}

std::optional<Command> parse_history_show(CLI::App& app, Arguments arguments) {
  HistoryShowCommand command;
  app.add_option("--store", command.store, "The history store (required)")->option_text("DIR");
  app.add_flag("--json", command.json, "Print JSON");
  if (!parse_flags(app, arguments.count, arguments.values)) return std::nullopt;
  if (command.store.empty()) throw InputError("history show needs --store DIR");
  return command;
}

std::optional<Command> parse_report(CLI::App& app, Arguments arguments) {
  ReportCommand command;
  app.add_option("FILE", command.files,
                 "A results.json or gate.json or its folder, or Google Benchmark's JSON")
      ->option_text("...");
  app.add_option("--store", command.store, "Make the site of this history store, index.html")
      ->option_text("DIR");
  app.add_option("--commit-url", command.commit_url,
                 "The site's link to a commit, with {} for its id (from the remote origin)")
      ->option_text("URL");
  app.add_option("--out", command.out, "Folder for the page (the first file's, or pixbench-site)")
      ->option_text("DIR");
  if (!parse_flags(app, arguments.count, arguments.values)) return std::nullopt;
  if (command.files.empty() != command.store.has_value())
    throw InputError("report needs either files or --store DIR");
  if (const std::optional<std::string>& url = command.commit_url) {
    if (!command.store)
      throw InputError("--commit-url is for the site, and no --store DIR is given");
    if (!(url->starts_with("https://") || url->starts_with("http://")) ||
        url->find("{}") == std::string::npos)
      throw InputError(fmt::format(
          "--commit-url takes a web address with {{}} where the commit goes, not '{}'", *url));
  }
  return command;
}

}  // namespace pixbench
