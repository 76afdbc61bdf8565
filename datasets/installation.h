#pragma once

#include <filesystem>

namespace pixbench {

/// The folder that holds the running program's `bin`, wherever a bundle was unpacked.
inline std::filesystem::path installation_folder() {
  return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
}

}  // namespace pixbench
