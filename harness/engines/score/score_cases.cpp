#include "harness/engines/score/score_cases.h"

#include <fmt/format.h>

#include "harness/base/files.h"
#include "harness/cases/value_parsing.h"
#include "harness/measure/resolved_selection.h"
#include "harness/model/run_json.h"

namespace pixbench {

PIXBENCH_JSON_STRUCT(ListedCase, variant, type, size, group, set)
PIXBENCH_JSON_STRUCT(ScoreList, version, cpu, gpu)

namespace {

ScoreList score_list_from_json(Json in) {
  require_fields(in, {"version", "cpu"});
  for (const char* name : {"cpu", "gpu"}) {
    if (!in.contains(name)) continue;
    for (Json& each : in[name]) {
      require_fields(each, {"variant", "type", "size"});
      if (!each.contains("set")) continue;
      for (Json& value : each["set"]) {
        if (value.is_number()) value = json_text(value);
      }
    }
  }
  auto list = in.get<ScoreList>();
  if (list.cpu.empty()) throw InputError("cpu lists no case");
  return list;
}

ScoreCase planned_case(const ListedCase& listed, const std::string& part, const WorkerSet& workers,
                       std::optional<int> device, Progress& progress) {
  const VariantInfo* variant = workers.find_variant(listed.variant);
  if (variant == nullptr)
    throw InputError(fmt::format(
        "the score needs the variant {}, which no worker has; in a clone, scripts/build makes all",
        listed.variant));
  if (variant->device.empty() == (part == "gpu") || variant->distributed)
    throw InputError(fmt::format("{} does not run on {}, under which it is listed", listed.variant,
                                 part == "gpu" ? "a GPU" : "CPU threads"));
  if (workers.catalog().lacks_reference(variant->algorithm()))
    throw InputError(listed.variant + " has no reference, and a score is always checked");
  Selection selection{.filters = {listed.variant},
                      .types = {parse_type(listed.type)},
                      .sizes = {parse_size(listed.size)},
                      .settings = {listed.set.begin(), listed.set.end()},
                      .datasets = {"scene"},
                      .threads = {part == "one_thread" ? 1 : all_threads}};
  if (device) selection.devices = {*device};
  std::vector<Case> cases = plan_cases(
      workers.catalog(), {*variant}, selection, Purpose::timing,
      [&](const std::string&) -> const WorkerSet& { return workers; }, progress);
  if (cases.size() != 1)
    throw InputError(fmt::format("{} has {} cases, and not one; name its parameters under set",
                                 listed.variant, cases.size()));
  return {part, listed.group, variant, std::move(cases.front())};
}

}  // namespace

ScoreList read_score_list(const std::optional<std::string>& file) {
  return parse_file(file.value_or("the standard cases"),
                    file ? read_text_file(*file) : standard_score_cases(), score_list_from_json);
}

std::vector<ScoreCase> plan_score(const ScoreList& list, const WorkerSet& workers,
                                  std::optional<int> device, Progress& progress) {
  std::vector<ScoreCase> cases;
  for (const ListedCase& listed : list.cpu) {
    for (const char* part : {"one_thread", "all_threads"})
      cases.push_back(planned_case(listed, part, workers, std::nullopt, progress));
  }
  const VariantInfo* first =
      list.gpu.empty() ? nullptr : workers.find_variant(list.gpu.front().variant);
  const int index = device.value_or(0);
  if (first != nullptr && index < std::ssize(first->devices) && first->devices[index].gpu) {
    for (const ListedCase& listed : list.gpu)
      cases.push_back(planned_case(listed, "gpu", workers, device, progress));
  } else if (device) {
    throw InputError(fmt::format("the score's variants find no GPU {}", index));
  }
  return cases;
}

}  // namespace pixbench
