#include "harness/cli/command.h"

#include "harness/base/exit_status.h"

namespace pixbench {

int exit_status_of(const std::vector<Result>& results, const Selection& selection) {
  int status = exit_status::all_skipped;
  for (const Result& result : results) {
    if (result.outcome.failed() || breaks_requirement(selection, result.variant, result.outcome))
      return exit_status::failed;
    if (result.outcome.ok()) status = exit_status::fine;
  }
  return status;
}

}  // namespace pixbench
