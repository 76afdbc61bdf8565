#pragma once

#include <filesystem>

#include "harness/measure/resolved_selection.h"
#include "harness/model/profile.h"

namespace pixbench {

/// If the variant is a Halide pipeline, this compiles it again with Halide's profiler, checks that
/// copy, and runs it for `seconds`. It sets the profile's `funcs`, or adds a note that says why it
/// could not. It makes and removes `folder`. Throws `Interrupted`.
void add_func_times(const ResolvedSelection& selected, const VariantInfo& variant,
                    const Case& the_case, const RunConfig& config, CaseBuffers& buffers,
                    const std::filesystem::path& folder, double seconds, Profile& profile);

}  // namespace pixbench
