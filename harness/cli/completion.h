#pragma once

#include <string>
#include <vector>

namespace pixbench {

/// Returns the words that could stand in place of the last of `words`, which are the arguments
/// typed so far. It returns none where a file name is expected.
std::vector<std::string> completions(const std::vector<std::string>& words);

}  // namespace pixbench
