#include "harness/engines/history/history_engine.h"

#include <algorithm>

#include "harness/engines/history/annotating.h"
#include "harness/engines/history/chains.h"
#include "harness/engines/history/changes.h"
#include "harness/engines/history/commit_order.h"
#include "harness/engines/history/finding_groups.h"
#include "harness/engines/history/machine_changes.h"
#include "harness/engines/history/presence.h"
#include "harness/engines/history/series_builder.h"
#include "harness/engines/history/steps.h"

namespace pixbench {

History read_history(const std::filesystem::path& store, const HistoryOptions& options) {
  StoreContent content = read_store(store);
  History history{.complaints = content.complaints, .conflicts = content.conflicts};
  put_in_commit_order(content.digests, history);
  gather_series(content, history);
  content.digests.clear();
  for (Series& series : history.series) {
    find_steps(series, history);
    find_creeps(series, history);
  }
  find_machine_changes(history);

  std::vector<SeriesFinding> findings = find_failures_and_absences(history);
  const StepCommands commands(history, options.build_command);
  for (std::size_t series = 0; series < history.series.size(); ++series)
    std::ranges::move(find_changes(series, commands, history), std::back_inserter(findings));
  apply_acknowledgements(content.annotations, history, findings);
  history.groups = group_findings(std::move(findings), history);
  apply_filter(options.filter, history);
  return history;
}

}  // namespace pixbench
