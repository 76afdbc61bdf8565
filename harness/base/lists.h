#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace pixbench {

/// Appends the sentences that the list does not have yet.
inline void add_new(std::vector<std::string>& list, const std::vector<std::string>& sentences) {
  for (const std::string& sentence : sentences) {
    if (std::find(list.begin(), list.end(), sentence) == list.end()) list.push_back(sentence);
  }
}

}  // namespace pixbench
