#include "reports/gate/gate_reports.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include <pixbench/error.h>

#include "reports/files.h"
#include "reports/gate/gate_text.h"

namespace pixbench {

void write_gate_reports(const std::filesystem::path& folder, const Gate& gate) {
  write_file(folder / "report.html", gate_page(gate));
  write_file(folder / "summary.md", gate_markdown(gate));
  write_file(folder / "junit.xml", gate_junit(gate));
}

Gate merge_shards(const std::vector<Gate>& shards) {
  Gate whole = shards.front();
  Run& heading = whole.heading;
  std::set<std::int64_t> numbers{whole.shard[0]};
  for (auto shard = shards.begin() + 1; shard != shards.end(); ++shard) {
    if (shard->heading.source.commit != heading.source.commit ||
        shard->base_source.commit != whole.base_source.commit) {
      throw InputError(fmt::format(
          "these gates are no shards of one: one sets {} against {}, and another {} against {}",
          side_text(heading.source, heading.workers),
          side_text(whole.base_source, whole.base_workers),
          side_text(shard->heading.source, shard->heading.workers),
          side_text(shard->base_source, shard->base_workers)));
    }
    if (shard->shard[1] != whole.shard[1] || !numbers.insert(shard->shard[0]).second)
      throw InputError(
          fmt::format("these gates are no shards of one: {}/{} is given twice, or with shards of "
                      "another number",
                      shard->shard[0], shard->shard[1]));
    heading.complete &= shard->heading.complete;
    heading.duration_s += shard->heading.duration_s;
    std::vector<std::string> warnings = shard->heading.warnings;
    if (shard->heading.machine.id != heading.machine.id)
      warnings.push_back("some cases ran on another kind of machine: " +
                         shard->heading.machine.cpu);
    for (const std::string& warning : warnings) {
      if (std::count(heading.warnings.begin(), heading.warnings.end(), warning) == 0)
        heading.warnings.push_back(warning);
    }
    whole.verdicts.insert(whole.verdicts.end(), shard->verdicts.begin(), shard->verdicts.end());
  }
  if (shards.size() == 1) return whole;
  if (std::ssize(shards) < whole.shard[1]) {
    heading.complete = false;
    heading.warnings.push_back(
        fmt::format("only {} of {} shards are here", shards.size(), whole.shard[1]));
  }
  whole.shard = {1, 1};
  return whole;
}

}  // namespace pixbench
