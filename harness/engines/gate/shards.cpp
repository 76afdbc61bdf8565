#include "harness/engines/gate/shards.h"

#include <set>

#include <fmt/format.h>

#include <pixbench/error.h>

#include "harness/model/environment.h"

namespace pixbench {

Gate merge_shards(const std::vector<Gate>& shards) {
  Gate whole = shards.front();
  Run& metadata = whole.metadata;
  std::set<std::int64_t> numbers{whole.shard[0]};
  for (auto shard = shards.begin() + 1; shard != shards.end(); ++shard) {
    if (shard->metadata.source.commit != metadata.source.commit ||
        shard->base_source.commit != whole.base_source.commit) {
      throw InputError(fmt::format(
          "these gates are no shards of one: one sets {} against {}, and another {} against {}",
          side_text(metadata.source, metadata.workers),
          side_text(whole.base_source, whole.base_workers),
          side_text(shard->metadata.source, shard->metadata.workers),
          side_text(shard->base_source, shard->base_workers)));
    }
    if (shard->shard[1] != whole.shard[1] || !numbers.insert(shard->shard[0]).second)
      throw InputError(
          fmt::format("these gates are no shards of one: {}/{} is given twice, or with shards of "
                      "another number",
                      shard->shard[0], shard->shard[1]));
    metadata.complete &= shard->metadata.complete;
    metadata.duration_s += shard->metadata.duration_s;
    std::vector<std::string> warnings = shard->metadata.warnings;
    if (shard->metadata.machine.id != metadata.machine.id)
      warnings.push_back("some cases ran on another kind of machine: " +
                         shard->metadata.machine.cpu);
    add_new(metadata.warnings, warnings);
    add_new(whole.rule_changes, shard->rule_changes);
    add_new(whole.notices, shard->notices);
    whole.strict &= shard->strict;
    whole.verdicts.insert(whole.verdicts.end(), shard->verdicts.begin(), shard->verdicts.end());
  }
  if (shards.size() == 1) return whole;
  if (std::ssize(shards) < whole.shard[1]) {
    metadata.complete = false;
    metadata.warnings.push_back(
        fmt::format("only {} of {} shards are here", shards.size(), whole.shard[1]));
  }
  whole.shard = {1, 1};
  return whole;
}

}  // namespace pixbench
