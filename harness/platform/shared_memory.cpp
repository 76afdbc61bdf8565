#include "harness/platform/shared_memory.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <string>

namespace pixbench {

Descriptor make_shared_memory(std::int64_t bytes) {
  Descriptor file(
      checked(memfd_create("pixbench", MFD_CLOEXEC | MFD_ALLOW_SEALING), "making a memory file"));
  checked(ftruncate(file.get(), bytes), "sizing a memory file");
  // If one process shrank the file, the others would die of SIGBUS.
  checked(fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL),
          "sealing a memory file");
  return file;
}

Descriptor reopen_read_only(int file) {
  const std::string path = "/proc/self/fd/" + std::to_string(file);
  return Descriptor(checked(open(path.c_str(), O_RDONLY | O_CLOEXEC), "opening a memory file"));
}

Descriptor duplicate(int file) {
  return Descriptor(checked(fcntl(file, F_DUPFD_CLOEXEC, 0), "keeping a memory file"));
}

}  // namespace pixbench
