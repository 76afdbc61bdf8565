#pragma once

#include <sys/mman.h>

#include <fstream>
#include <string>

#include <fmt/format.h>

#include "harness/base/descriptor.h"

namespace pixbench::testing {

/// A file that exists only in memory.
class ScratchFile {
 public:
  explicit ScratchFile(const std::string& content = "") { std::ofstream(path()) << content; }
  [[nodiscard]] std::string path() const { return fmt::format("/proc/self/fd/{}", file_.get()); }

 private:
  Descriptor file_{memfd_create("scratch", MFD_CLOEXEC)};
};

}  // namespace pixbench::testing
