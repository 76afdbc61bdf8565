#pragma once

#include <optional>
#include <string>

#include "harness/measure/resolved_selection.h"
#include "harness/model/check_report.h"

namespace pixbench {

/// Checks the selected variants on every selected case. If `dump_folder` is given, the images of
/// each wrong result are written under it. Throws `InputError` and `Interrupted`.
CheckReport check_variants(const ResolvedSelection& selected,
                           const std::optional<std::string>& dump_folder, Progress& progress);

}  // namespace pixbench
