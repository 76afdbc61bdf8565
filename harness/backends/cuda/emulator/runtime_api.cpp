#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "harness/backends/cuda/emulator/emulated_gpu.h"
#include "harness/backends/cuda/emulator/guarded_pages.h"
#include "harness/backends/cuda/emulator/scheduler.h"

struct EmulatedStream {};
struct EmulatedEvent {
  std::chrono::steady_clock::time_point time;
};

namespace pixbench::emulator {
namespace {

// The limits of compute capability 8.0.
constexpr std::size_t usual_shared_bytes = 48 << 10;
constexpr std::size_t allocation_alignment = 256;
// Larger allocations are not poisoned: with huge row strides, that would fill the host's memory.
constexpr std::size_t largest_poisoned_bytes = 64 << 20;

struct GpuState {
  /// These are inaccessible to the host, except during a launch, a copy or a fill.
  std::map<const std::byte*, GuardedPages*> allocations;
  std::size_t allocated_bytes = 0;
  std::map<const void*, std::size_t> shared_allowances;
  cudaStream_t only_stream = nullptr;
  int multiprocessors = 3;
  Traffic* traffic = nullptr;
  cudaError_t last_error = cudaSuccess;
  /// After a kernel's fault the GPU stays broken, as a real one does.
  bool faulted = false;
  std::string message;
};

GpuState& gpu_state() {
  static auto* const instance = new GpuState;
  return *instance;
}

std::size_t gpu_memory_bytes() {
  const char* chosen = std::getenv("PIXBENCH_EMULATED_MEGABYTES");
  return (chosen == nullptr ? 80'000 : std::strtoull(chosen, nullptr, 10)) * 1'000'000;
}

int most_shared_bytes() {
  const char* chosen = std::getenv("PIXBENCH_EMULATED_SHARED_KB");
  return static_cast<int>(chosen == nullptr ? 163 : std::strtol(chosen, nullptr, 10)) << 10;
}

void count_copy(std::size_t device_bytes) {
  if (gpu_state().traffic != nullptr)
    gpu_state().traffic->total.add(
        {.copies = 1, .global_bytes = static_cast<std::int64_t>(device_bytes)});
}

cudaError_t fail(cudaError_t error, std::string message) {
  gpu_state().message = std::move(message);
  return gpu_state().last_error = error;
}

cudaError_t status() { return gpu_state().faulted ? cudaErrorLaunchFailure : cudaSuccess; }

const GuardedPages* allocation_holding(const void* address, std::size_t bytes) {
  const auto* first = static_cast<const std::byte*>(address);
  auto after = gpu_state().allocations.upper_bound(first);
  if (after == gpu_state().allocations.begin()) return nullptr;
  const GuardedPages* pages = (--after)->second;
  return first + bytes <= pages->data() + pages->size() ? pages : nullptr;
}

void open_all(bool open) {
  for (const auto& [address, pages] : gpu_state().allocations) pages->set_open(open);
}

std::optional<std::string> broken_limit(const cudaLaunchConfig_t& config, const void* kernel) {
  const auto [grid, block, shared_bytes, stream] = config;
  if (grid.x == 0 || grid.y == 0 || grid.z == 0 || grid.x > INT32_MAX || grid.y > 65535 ||
      grid.z > 65535) {
    return fmt::format("a grid of {} x {} x {} blocks is outside 1 to 2147483647 x 65535 x 65535",
                       grid.x, grid.y, grid.z);
  }
  const std::uint64_t threads = std::uint64_t{block.x} * block.y * block.z;
  if (threads == 0 || threads > 1024 || block.z > 64) {
    return fmt::format("a block of {} x {} x {} threads is outside 1 to 1024 in all, and 64 in z",
                       block.x, block.y, block.z);
  }
  std::size_t allowed = usual_shared_bytes;
  for (const auto& [other, bytes] : gpu_state().shared_allowances) {
    if (other == kernel) allowed = bytes;
    if (kernel == nullptr) allowed = std::max(allowed, bytes);
  }
  if (shared_bytes > allowed)
    return fmt::format("{} bytes of shared memory are more than the {} allowed", shared_bytes,
                       allowed);
  if (stream == nullptr ||
      (gpu_state().only_stream != nullptr && stream != gpu_state().only_stream))
    return "the launch is not on the context's stream, so it would not be timed";
  return std::nullopt;
}

/// Returns what went wrong, if anything did.
std::optional<std::string> run_and_count(const cudaLaunchConfig_t& config,
                                         const std::function<void()>& call, Traffic& traffic) {
  const auto [grid, block, shared_bytes, stream] = config;
  std::vector<AddressRange> allocations;
  allocations.reserve(gpu_state().allocations.size());
  for (const auto& [start, pages] : gpu_state().allocations)
    allocations.push_back({reinterpret_cast<std::uintptr_t>(start), pages->size()});
  LaunchCounter counter(std::move(allocations));
  if (auto fault = run_grid(grid, block, shared_bytes, call, &counter)) return fault;
  if (!counter.refusal().empty()) return "the emulator cannot count this: " + counter.refusal();

  traffic.total.add(counter.counts());
  const KernelTraffic launched{counter.kernel_address(),
                               static_cast<int>(block.x * block.y * block.z),
                               static_cast<std::int64_t>(shared_bytes)};
  auto kernel =
      std::find_if(traffic.kernels.begin(), traffic.kernels.end(),
                   [&](const KernelTraffic& each) { return each.launches_like(launched); });
  if (kernel == traffic.kernels.end()) kernel = traffic.kernels.insert(kernel, launched);
  kernel->blocks += std::int64_t{grid.x} * grid.y * grid.z;
  kernel->counts.add(counter.counts());
  return std::nullopt;
}

}  // namespace

void set_multiprocessors(int count) { gpu_state().multiprocessors = count; }

void count_into(Traffic* traffic) { gpu_state().traffic = traffic; }

cudaError_t copy_to_symbol(void* symbol, std::size_t symbol_bytes, const void* from,
                           std::size_t bytes, std::size_t offset, cudaMemcpyKind kind) {
  const bool is_from_device = allocation_holding(from, bytes) != nullptr;
  if (offset + bytes > symbol_bytes ||
      kind != (is_from_device ? cudaMemcpyDeviceToDevice : cudaMemcpyHostToDevice))
    return fail(cudaErrorInvalidValue, "a copy goes the wrong way, or past the end of a symbol");
  open_all(true);
  std::memcpy(static_cast<std::byte*>(symbol) + offset, from, bytes);
  open_all(false);
  count_copy(is_from_device ? 2 * bytes : bytes);
  return status();
}

void allow_launches_only_on(cudaStream_t stream) { gpu_state().only_stream = stream; }

cudaError_t allow_shared_memory(const void* kernel, int bytes) {
  if (bytes > most_shared_bytes())
    return fail(cudaErrorInvalidValue, "a block cannot have that much shared memory");
  gpu_state().shared_allowances[kernel] = bytes;
  return status();
}

cudaError_t launch(const cudaLaunchConfig_t& config, const void* kernel,
                   const std::function<void()>& call) {
  if (is_in_kernel()) lack("launches from within a kernel (dynamic parallelism)");
  if (gpu_state().faulted) return status();
  if (const auto complaint = broken_limit(config, kernel))
    return fail(cudaErrorInvalidConfiguration, *complaint);
  open_all(true);
  const auto fault =
      gpu_state().traffic != nullptr
          ? run_and_count(config, call, *gpu_state().traffic)
          : run_grid(config.gridDim, config.blockDim, config.dynamicSmemBytes, call, nullptr);
  open_all(false);
  gpu_state().faulted = fault.has_value();
  return fault ? fail(cudaErrorLaunchFailure, *fault) : cudaSuccess;
}

}  // namespace pixbench::emulator

using namespace pixbench::emulator;

const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaSuccess ? "no error" : gpu_state().message.c_str();
}
cudaError_t cudaGetLastError() { return std::exchange(gpu_state().last_error, status()); }
cudaError_t cudaPeekAtLastError() { return gpu_state().last_error; }
cudaError_t cudaDeviceSynchronize() { return status(); }

cudaError_t cudaDriverGetVersion(int* version) { return *version = 1000, cudaSuccess; }
cudaError_t cudaGetDeviceCount(int* count) { return *count = 1, cudaSuccess; }
cudaError_t cudaGetDevice(int* device) { return *device = 0, cudaSuccess; }
cudaError_t cudaSetDevice(int device) {
  return device == 0 ? cudaSuccess : fail(cudaErrorInvalidValue, "there is one emulated GPU");
}
cudaError_t cudaDeviceGetPCIBusId(char* text, int /*length*/, int /*device*/) {
  return *text = 0, cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
  *properties = {"emulated GPU", gpu_memory_bytes(), gpu_state().multiprocessors};
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  const std::map<cudaDeviceAttr, int> values{
      {cudaDevAttrMultiProcessorCount, gpu_state().multiprocessors},
      {cudaDevAttrL2CacheSize, 1 << 20},
      {cudaDevAttrComputeCapabilityMajor, 8},
      {cudaDevAttrComputeCapabilityMinor, 0},
      {cudaDevAttrMaxThreadsPerMultiProcessor, 2048},
      {cudaDevAttrMaxThreadsPerBlock, 1024},
      {cudaDevAttrMaxSharedMemoryPerBlock, usual_shared_bytes},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, most_shared_bytes()}};
  *value = values.at(attribute);
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** address, std::size_t bytes) {
  if (gpu_state().allocated_bytes + bytes > gpu_memory_bytes())
    return fail(cudaErrorMemoryAllocation, "out of memory");
  auto* pages = new GuardedPages(bytes, allocation_alignment, true);
  if (bytes <= largest_poisoned_bytes) {
    pages->set_open(true);
    std::memset(pages->data(), poison_byte, bytes);
    pages->set_open(false);
  }
  gpu_state().allocations[pages->data()] = pages;
  gpu_state().allocated_bytes += bytes;
  *address = pages->data();
  return status();
}

cudaError_t cudaFree(void* address) {
  if (address == nullptr) return status();
  const auto found = gpu_state().allocations.extract(static_cast<std::byte*>(address));
  if (!found) return fail(cudaErrorInvalidValue, "that is not the start of a device allocation");
  gpu_state().allocated_bytes -= found.mapped()->size();
  delete found.mapped();
  return status();
}

cudaError_t cudaHostAlloc(void** address, std::size_t bytes, unsigned /*flags*/) {
  *address = std::malloc(bytes);
  return *address != nullptr ? status() : fail(cudaErrorMemoryAllocation, "out of host memory");
}

cudaError_t cudaFreeHost(void* address) { return std::free(address), status(); }

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  *total = gpu_memory_bytes();
  *free = *total - gpu_state().allocated_bytes;
  return status();
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t /*stream*/) {
  const std::initializer_list<const GuardedPages*> ends{allocation_holding(to, bytes),
                                                        allocation_holding(from, bytes)};
  if ((ends.begin()[0] != nullptr) != (kind != cudaMemcpyDeviceToHost) ||
      (ends.begin()[1] != nullptr) != (kind != cudaMemcpyHostToDevice)) {
    return fail(cudaErrorInvalidValue,
                "a copy goes the wrong way, or past the end of an allocation");
  }
  const auto set_open = [&](bool open) {
    for (const GuardedPages* pages : ends) {
      if (pages != nullptr) pages->set_open(open);
    }
  };
  set_open(true);
  std::memcpy(to, from, bytes);
  set_open(false);
  count_copy(kind == cudaMemcpyDeviceToDevice ? 2 * bytes : bytes);
  return status();
}

cudaError_t cudaMemsetAsync(void* address, int value, std::size_t bytes, cudaStream_t /*stream*/) {
  const GuardedPages* pages = allocation_holding(address, bytes);
  if (pages == nullptr)
    return fail(cudaErrorInvalidValue, "a fill is not within one device allocation");
  pages->set_open(true);
  std::memset(address, value, bytes);
  pages->set_open(false);
  count_copy(bytes);
  return status();
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return *stream = new EmulatedStream, status();
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return delete stream, status(); }
cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) { return status(); }
cudaError_t cudaEventCreate(cudaEvent_t* event) { return *event = new EmulatedEvent, status(); }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return delete event, status(); }
cudaError_t cudaEventSynchronize(cudaEvent_t /*event*/) { return status(); }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t /*stream*/) {
  event->time = std::chrono::steady_clock::now();
  return status();
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  *milliseconds = std::chrono::duration<float, std::milli>(stop->time - start->time).count();
  return status();
}
