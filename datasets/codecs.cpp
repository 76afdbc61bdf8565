#include "datasets/codecs.h"

#include <dlfcn.h>

#include <pixbench/error.h>

#include "datasets/installation.h"

namespace pixbench {

const Codecs& codecs() {
  static const Codecs* const loaded = [] {
    const auto module = installation_folder() / "lib/pixbench/libpixbench-codecs.so";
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
