#include <filesystem>

#include <fmt/format.h>

#include "harness/driver/commands.h"
#include "harness/driver/history_commands.h"
#include "harness/system/exit_status.h"
#include "reports/files.h"
#include "reports/gate/gate_reports.h"
#include "reports/history/history_text.h"
#include "reports/html_report.h"
#include "reports/record.h"

namespace pixbench {

namespace {

std::filesystem::path write_site(const ReportCommand& command) {
  const History history = open_history(*command.store);
  const std::filesystem::path out = command.out.value_or("pixbench-site");
  require_writable_folder(out, {"index.html"});
  write_file(out / "index.html", history_site(history, command.commit_url));
  return out / "index.html";
}

std::filesystem::path write_report(const ReportCommand& command) {
  std::vector<StoredRun> runs;
  std::vector<Gate> gates;
  std::optional<std::filesystem::path> out = command.out;
  for (const std::string& name : command.files) {
    const std::filesystem::path file = record_file(name);
    const std::filesystem::path folder = file.has_parent_path() ? file.parent_path() : ".";
    if (!out) out = folder;
    Record record = read_record(file);
    if (Gate* gate = std::get_if<Gate>(&record)) {
      gates.push_back(std::move(*gate));
    } else {
      runs.push_back({std::get<Run>(std::move(record)), folder});
    }
  }
  if (!runs.empty() && !gates.empty())
    throw InputError("runs and gates do not go on one page: report them apart");
  if (gates.size() > 1 && !command.out)
    throw InputError(
        "merging shards needs --out DIR, so that the first shard keeps its own reports");
  require_writable_folder(*out, {"report.html"});
  if (gates.empty()) {
    write_file(*out / "report.html", html_report(runs));
  } else {
    write_gate_reports(*out, merge_shards(gates));
  }
  return *out / "report.html";
}

}  // namespace

int execute(const ReportCommand& command) {
  fmt::print("{}\n", (command.store ? write_site(command) : write_report(command)).string());
  return exit_status::fine;
}

}  // namespace pixbench
