// Ranks on the driver's machine open its buffers through /proc, because a launcher does not pass
// file descriptors on.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <string>

#include <fmt/format.h>

#include "harness/base/descriptor.h"
#include "harness/platform/host.h"
#include "harness/protocol/messages.h"

namespace pixbench::mpi {

inline std::string identity_of(const std::string& path) {
  struct stat facts {};
  if (stat(path.c_str(), &facts) != 0) return {};
  return fmt::format("{} {} {} {}", first_line_of("/proc/sys/kernel/random/boot_id"), facts.st_dev,
                     facts.st_ino, facts.st_size);
}

/// The result is valid for as long as this process keeps the descriptor open.
inline SharedFile share(int file) {
  const std::string path = fmt::format("/proc/{}/fd/{}", getpid(), file);
  return {path, identity_of(path)};
}

/// Throws `Unavailable` on another machine.
inline Descriptor open_shared(const SharedFile& file) {
  if (identity_of(file.path) != file.identity)
    throw Unavailable("an image file reaches only ranks on the driver's machine; use a dataset");
  return Descriptor(checked(open(file.path.c_str(), O_RDWR | O_CLOEXEC), "opening a buffer"));
}

}  // namespace pixbench::mpi
