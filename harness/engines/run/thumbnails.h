#pragma once

#include <filesystem>
#include <vector>

#include "harness/check/workload.h"

namespace pixbench {

/// Writes a small picture of each input and expected output under `out`. Throws `InputError`.
std::vector<Thumbnail> write_thumbnails(const Case& the_case, const Workload& workload,
                                        const std::filesystem::path& out);

}  // namespace pixbench
