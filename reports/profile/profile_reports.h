#pragma once

#include <string>

#include "harness/model/profile.h"

namespace pixbench {

/// Formats the profiles for the terminal.
std::string profile_table(const ProfileRun& run);

/// Returns one page that needs no other file and no network.
std::string profile_page(const ProfileRun& run);

/// Returns the file format of the speedscope viewer, with one profile for each variant and case.
std::string speedscope_text(const ProfileRun& run);

}  // namespace pixbench
