#include "harness/platform/shared_memory.h"

#include <sys/mman.h>

namespace pixbench {

Descriptor make_shared_memory(std::int64_t bytes) {
  Descriptor file(checked(memfd_create("pixbench", MFD_CLOEXEC), "making a memory file"));
  checked(ftruncate(file.get(), bytes), "sizing a memory file");
  return file;
}

}  // namespace pixbench
