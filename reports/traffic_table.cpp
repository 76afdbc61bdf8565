#include "reports/traffic_table.h"

#include <algorithm>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/model/matching.h"
#include "reports/text_table.h"

namespace pixbench {
namespace {

std::string occupancy_text(const KernelTraffic& kernel) {
  if (!kernel.resources) return "";
  return fmt::format("{:.0f}% on sm_{}", 100 * kernel.resources->occupancy,
                     kernel.resources->architecture);
}

std::vector<std::string> count_cells(const std::string& name, const TrafficCounts& counts,
                                     std::int64_t compulsory_bytes, const std::string& occupancy) {
  const auto text = [](std::int64_t count) { return count_text(static_cast<double>(count)); };
  const auto bytes = static_cast<double>(counts.global_bytes);
  return {name,
          text(counts.launches),
          bytes_text(bytes),
          fmt::format("{:.2f}", bytes / static_cast<double>(compulsory_bytes)),
          text(counts.bank_conflicts),
          text(counts.atomics),
          text(counts.atomic_collisions),
          text(counts.barriers),
          occupancy};
}

}  // namespace

std::string traffic_table(const TrafficRun& run, bool by_kernel) {
  TextTable table({"variant", ">launches", ">global", ">of compulsory", ">bank conflicts",
                   ">atomics", ">collisions", ">barriers", "occupancy"});
  std::string label;
  std::string failures;
  for (const auto& [subject, compulsory_bytes, traffic] : run.results) {
    if (std::exchange(label, subject.case_label) != subject.case_label) table.add({label});
    const std::string name = "  " + without_algorithm(subject.variant);
    if (const Outcome& outcome = subject.outcome; !outcome.ok()) {
      table.add({name, outcome.failed() ? std::string(status_name(outcome.status))
                                        : "skipped: " + outcome.reason});
      if (outcome.failed())
        failures += fmt::format("{} on {}: {}: {}\n\n", subject.variant, label,
                                status_name(outcome.status), outcome.reason);
      continue;
    }
    // The variant's occupancy is that of the kernel with the most requests.
    const auto busiest =
        std::max_element(traffic.kernels.begin(), traffic.kernels.end(),
                         [](const KernelTraffic& a, const KernelTraffic& b) {
                           return a.counts.global_requests + a.counts.shared_requests <
                                  b.counts.global_requests + b.counts.shared_requests;
                         });
    table.add(count_cells(name + (subject.checked() ? "" : " (unchecked)"), traffic.total,
                          compulsory_bytes,
                          busiest == traffic.kernels.end() ? "" : occupancy_text(*busiest)));
    for (const KernelTraffic& kernel : by_kernel ? traffic.kernels : std::vector<KernelTraffic>()) {
      const std::string resources =
          !kernel.resources
              ? ""
              : fmt::format(": {} threads, {} registers, {} shared", kernel.block_threads,
                            kernel.resources->registers,
                            bytes_text(static_cast<double>(kernel.resources->static_shared_bytes +
                                                           kernel.dynamic_shared_bytes)));
      table.add(count_cells("    " + kernel.name, kernel.counts, compulsory_bytes,
                            occupancy_text(kernel) + resources));
    }
  }
  std::string text = table.text() + "\n" + failures;
  for (const std::string& note : run.notes) text += note + "\n";
  return printable(text + traffic_caveat + "\n");
}

}  // namespace pixbench
