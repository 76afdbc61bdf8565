#include "reports/gate/gate_reports.h"

#include <algorithm>
#include <set>

#include "harness/base/files.h"

namespace pixbench {

void write_gate_reports(const std::filesystem::path& folder, const Gate& gate) {
  write_file(folder / "report.html", gate_page(gate));
  write_file(folder / "summary.md", gate_markdown(gate));
  write_file(folder / "junit.xml", gate_junit(gate));
}

}  // namespace pixbench
