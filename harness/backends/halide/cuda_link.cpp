#include <dlfcn.h>

#include <cstdlib>

#include <HalideRuntimeCuda.h>

#include <pixbench/error.h>

#include "harness/backends/halide/device_link.h"

namespace pixbench {
namespace {

void* harness_stream = nullptr;
void* harness_context = nullptr;

bool install_hooks() {
  // Halide caps kernels at 64 registers by default, and sorting networks need more.
  setenv("HL_CUDA_JIT_MAX_REGISTERS", "128", 0);
  halide_set_cuda_acquire_context(
      [](void*, void** context, bool) { return *context = harness_context, 0; });
  halide_set_cuda_release_context([](void*) { return 0; });
  halide_set_cuda_get_stream(
      [](void*, void*, void** stream) { return *stream = harness_stream, 0; });
  halide_reuse_device_allocations(nullptr, true);
  // Registered after the CUDA runtime's own handler, so it runs while the context still lives.
  std::atexit([] {
    harness_stream = nullptr;
    halide_device_release(nullptr, halide_cuda_device_interface());
    harness_context = nullptr;
  });
  return true;
}

const halide_device_interface_t* link_to_cuda(Context& context) {
  // Halide itself would look for libcuda.so, which only development packages have.
  static void* const driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_GLOBAL);
  if (driver == nullptr) throw Unavailable("libcuda.so.1 is missing");
  static const auto current_context =
      reinterpret_cast<int (*)(void**)>(dlsym(driver, "cuCtxGetCurrent"));
  [[maybe_unused]] static const bool installed = install_hooks();
  current_context(&harness_context);
  harness_stream = context.stream();
  return halide_cuda_device_interface();
}

const bool registered = device_links().emplace("cuda", link_to_cuda).second;

}  // namespace
}  // namespace pixbench
