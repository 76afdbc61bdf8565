#include "harness/cli/output_folder.h"

#include <cstdio>
#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <pixbench/error.h>

#include "harness/base/files.h"
#include "harness/cli/console.h"
#include "harness/model/record.h"
#include "reports/gate/gate_reports.h"
#include "reports/gate/gate_text.h"
#include "reports/html_report.h"
#include "reports/results_table.h"

namespace pixbench {

void require_run_folder(const std::filesystem::path& out) {
  require_writable_folder(out, {"results.json", "report.html", "benchmark.json"});
}

void require_gate_folder(const std::filesystem::path& out) {
  require_writable_folder(out, {"gate.json"});
  require_writable_folder(out, gate_report_names);
}

void discard_gate(const std::filesystem::path& out) {
  std::filesystem::remove(out / "gate.json");
  for (const std::string& name : gate_report_names) std::filesystem::remove(out / name);
}

void publish_run(const Run& run, const std::filesystem::path& out) {
  // The table is printed even if the disk is full, and the files are written even if standard
  // output is a closed pipe.
  const std::string table = results_table(run);
  try {
    write_record(out / "results.json", run);
    write_benchmark_file(out / "benchmark.json", run);
    write_file(out / "report.html", html_report({{run, out}}));
  } catch (const InputError&) {
    std::fputs(table.c_str(), stdout);
    throw;
  }
  std::fputs(table.c_str(), stdout);
  std::fflush(stdout);
  print_line(fmt::format("Wrote {} and {}", (out / "results.json").string(),
                         (out / "report.html").string()));
}

void save_gate(const Gate& gate, const std::filesystem::path& out) {
  write_record(out / "gate.json", gate);
  write_gate_reports(out, gate);
}

void publish_gate(const Gate& gate, const std::filesystem::path& out) {
  std::fputs(gate_table(gate).c_str(), stdout);
  save_gate(gate, out);
  std::fflush(stdout);
  print_line(
      fmt::format("Wrote gate.json, {} in {}", fmt::join(gate_report_names, ", "), out.string()));
}

}  // namespace pixbench
