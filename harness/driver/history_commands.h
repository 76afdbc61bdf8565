#pragma once

#include <string>
#include <vector>

#include "harness/driver/commands.h"

namespace pixbench {

struct History;

/// Adds files to the store, and says so on standard error.
void keep_in_store(const std::vector<std::string>& files, const StoreOrder& order);

/// Warns of each file that could not be read.
History open_history(const std::string& store);

}  // namespace pixbench
