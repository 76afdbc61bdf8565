#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "reports/gate/gate.h"

namespace pixbench {

/// For a pull request's comment: under 65,000 characters, and with a marker as its first line.
std::string gate_markdown(const Gate& gate);

std::string gate_junit(const Gate& gate);

/// One page that needs no other file and no network.
std::string gate_page(const Gate& gate);

inline const std::vector<std::string> gate_report_names{"report.html", "summary.md", "junit.xml"};

void write_gate_reports(const std::filesystem::path& folder, const Gate& gate);

/// The shards of one gate as one. Throws `InputError` if they are not that.
Gate merge_shards(const std::vector<Gate>& shards);

}  // namespace pixbench
