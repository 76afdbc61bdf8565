#include "datasets/codecs.h"

#include <dlfcn.h>

#include <filesystem>

#include <pixbench/error.h>

namespace pixbench {

const Codecs& codecs() {
  static const Codecs* const loaded = [] {
    const auto module = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path() /
                        "lib" / "libpixbench-codecs.so";
    void* handle = dlopen(module.c_str(), RTLD_LAZY);
    void* entry = handle == nullptr ? nullptr : dlsym(handle, "pixbench_codecs");
    if (entry == nullptr) {
      throw InputError(std::string("this installation has no image codecs: ") + dlerror());
    }
    return reinterpret_cast<const Codecs* (*)()>(entry)();
  }();
  return *loaded;
}

}  // namespace pixbench
