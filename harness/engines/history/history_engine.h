#pragma once

#include <filesystem>

#include "harness/model/history.h"

namespace pixbench {

/// Reads a store, and finds the steps and creeps of its series. Throws `InputError` if there is no
/// such folder.
History read_history(const std::filesystem::path& store);

}  // namespace pixbench
