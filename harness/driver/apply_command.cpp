#include <filesystem>

#include <fmt/format.h>

#include "datasets/codecs.h"
#include "datasets/preview.h"
#include "harness/driver/arena.h"
#include "harness/driver/fleet.h"
#include "harness/system/exit_status.h"
#include "reports/files.h"
#include "reports/text.h"

namespace pixbench {
namespace {

namespace fs = std::filesystem;

std::string file_name(const Port& port) {
  return port.name + (holds_counts(port.shape) ? ".csv" : ".tiff");
}

void save(const fs::path& path, const ConstView& pixels) {
  if (!holds_counts(pixels.shape())) {
    return replace_file(path,
                        [&](const fs::path& temporary) { codecs().write_tiff(temporary, pixels); });
  }
  std::string text = "plane,bin,count\n";
  for (std::int64_t plane = 0; plane < pixels.planes; ++plane) {
    for (std::int64_t bin = 0; bin < pixels.width; ++bin) {
      text += fmt::format("{},{},{}\n", plane, bin, pixels.at<std::uint32_t>(bin, 0, plane));
    }
  }
  write_file(path, text);
}

void require_one_of_each(const ApplyCommand& command, const Fleet& fleet) {
  if (fleet.variants().size() > 1) {
    std::vector<std::string> names;
    for (const VariantInfo& variant : fleet.variants()) names.push_back(variant.name);
    throw InputError(fmt::format("apply takes one variant, and '{}' stands for: {}",
                                 command.variant, fmt::join(names, ", ")));
  }
  if (fleet.cases().size() > 1)
    throw InputError("apply runs one case: give it one file, and each flag one value");
}

}  // namespace

int execute(const ApplyCommand& command) {
  Scope scope = command.scope;
  scope.selection.filters = {command.variant};
  const Fleet fleet(scope, Purpose::applying);
  require_one_of_each(command, fleet);
  const VariantInfo& variant = fleet.variants().front();
  const Case& the_case = fleet.cases().front();
  const fs::path out = command.out;
  std::vector<std::string> names;
  for (const Port& port : the_case.plan.outputs) {
    names.push_back(file_name(port));
    std::error_code absent;
    if (fs::equivalent(out / names.back(), the_case.image->path, absent)) {
      throw InputError(fmt::format("the output would replace the input {}; choose another --out",
                                   the_case.image->path));
    }
  }
  require_writable_folder(out, names);

  // Nothing is timed here, so the variant need not wait for the much slower reference.
  const auto process = fleet.process_for(variant);
  Arena arena(the_case, scope.selection.seed, *process);
  const Entry entry = enter(variant, the_case, Purpose::applying);
  Outcome outcome = entry.outcome;
  if (outcome.ok()) outcome = arena.make_buffers();
  if (outcome.ok()) outcome = prepare_variant(*process, the_case, variant.name, entry);
  if (outcome.ok()) outcome = bind_buffers(*process, arena.workload(), entry.arrangement);
  if (outcome.ok()) outcome = process->ask({.op = "run"}, {}).outcome;
  if (!outcome.ok()) {
    fmt::print(stderr, "pixbench: {} {}: {}\n", variant.name,
               outcome.declined ? "declined" : status_name(outcome.status),
               printable(outcome.reason));
    return outcome.failed() ? exit_status::failed : exit_status::all_skipped;
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    save(out / names[i], arena.workload().planar_outputs(entry.arrangement)[i].view());
    fmt::print("{}\n", (out / names[i]).string());
  }
  return exit_status::fine;
}

}  // namespace pixbench
