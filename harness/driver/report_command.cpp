#include <filesystem>

#include <fmt/format.h>

#include "harness/driver/commands.h"
#include "harness/system/exit_status.h"
#include "reports/files.h"
#include "reports/html_report.h"
#include "reports/results_file.h"

namespace pixbench {

int execute(const ReportCommand& command) {
  std::vector<StoredRun> runs;
  for (std::filesystem::path file : command.files) {
    std::error_code unreadable;
    if (std::filesystem::is_directory(file, unreadable)) file /= "results.json";
    runs.push_back({read_results_file(file), file.has_parent_path() ? file.parent_path() : "."});
  }
  const std::filesystem::path out = command.out.value_or(runs.front().folder);
  require_writable_folder(out, {"report.html"});
  write_file(out / "report.html", html_report(runs));
  fmt::print("{}\n", (out / "report.html").string());
  return exit_status::fine;
}

}  // namespace pixbench
