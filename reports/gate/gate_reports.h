#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/model/gate.h"

namespace pixbench {

/// Returns a pull request comment of under 65,000 characters, whose first line is a marker.
std::string gate_markdown(const Gate& gate);

std::string gate_junit(const Gate& gate);

/// Returns one page that needs no other file and no network.
std::string gate_page(const Gate& gate);

inline const std::vector<std::string> gate_report_names{"report.html", "summary.md", "junit.xml"};

void write_gate_reports(const std::filesystem::path& folder, const Gate& gate);

}  // namespace pixbench
