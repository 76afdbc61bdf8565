#include <algorithm>
#include <chrono>
#include <cstring>
#include <functional>
#include <limits>
#include <thread>

#include "harness/backends/cuda/cuda_device.h"
#include "harness/backends/cuda/gpu_clocks.h"
#include "harness/base/lists.h"
#include "harness/base/stopwatch.h"

namespace pixbench::cuda {
namespace {

// Half a second or so: longer than any launch sequence takes to enqueue.
constexpr long long hold_limit_cycles = 1'000'000'000;

// Work on another stream gets this long to show itself while the timed stream is held. Work that
// takes much longer is still unfinished when the call is checked.
constexpr std::chrono::microseconds other_stream_wait{200};
constexpr std::size_t most_watched_pixels = 8;

struct HoldFlags {
  int open;
  int timed_out;
};

/// Blocks the stream until the host has enqueued a whole sample, so that gaps between launches are
/// not timed. It has a timeout, because the host never releases it under a profiler or if the
/// variant synchronises.
__global__ void hold_stream(volatile HoldFlags* flags) {
  const long long start = clock64();
  while (flags->open == 0) {
    if (clock64() - start > hold_limit_cycles) {
      flags->timed_out = 1;
      return;
    }
  }
}

constexpr int copy_threads = 256;

constexpr int vectors_per_thread = 4;
constexpr int vectors_per_block = vectors_per_thread * copy_threads;

/// Reads `reads` vectors and writes `writes`. The fewer of the two are spread evenly over the
/// blocks, in whole blocks' worth. `from` must hold no vector of zeros.
__global__ void move_vectors(const uint4* from, std::int64_t reads, uint4* to,
                             std::int64_t writes) {
  const auto first_of = [](std::int64_t count) {
    const std::int64_t parts = (count + vectors_per_block - 1) / vectors_per_block;
    const std::int64_t part = blockIdx.x * parts / gridDim.x;
    return (blockIdx.x + 1) * parts / gridDim.x > part ? part * vectors_per_block + threadIdx.x
                                                       : count;
  };
  const std::int64_t first_read = first_of(reads);
  const std::int64_t first_written = first_of(writes);
  uint4 vectors[vectors_per_thread];
#pragma unroll
  for (int i = 0; i < vectors_per_thread; ++i) {
    const std::int64_t index = first_read + std::int64_t{i} * copy_threads;
    vectors[i] = uint4{1, 1, 1, 1};
    if (index < reads) vectors[i] = from[index];
  }
#pragma unroll
  for (int i = 0; i < vectors_per_thread; ++i) {
    const std::int64_t index = first_written + std::int64_t{i} * copy_threads;
    // The second condition is never true, but keeps the loads that have no store.
    const uint4 vector = vectors[i];
    if (index < writes || (vector.x | vector.y | vector.z | vector.w) == 0) to[index] = vector;
  }
}

__global__ void do_nothing() {}

/// The buffer holds zeros, so nothing is ever stored.
__global__ void read_vectors(uint4* zeros, std::int64_t count) {
  const std::int64_t index = std::int64_t{blockIdx.x} * copy_threads + threadIdx.x;
  if (index >= count) return;
  const uint4 vector = zeros[index];
  if ((vector.x | vector.y | vector.z | vector.w) != 0) zeros[index] = {};
}

constexpr int chains_per_thread = 8;
constexpr int chain_length = 4096;

__global__ void multiply_and_add(float* kept, float factor, float addend) {
  float chains[chains_per_thread];
  for (int i = 0; i < chains_per_thread; ++i) chains[i] = static_cast<float>(threadIdx.x + i);
  for (int step = 0; step < chain_length; step += 16) {
#pragma unroll
    for (int i = 0; i < 16 * chains_per_thread; ++i) {
      float& chain = chains[i % chains_per_thread];
      chain = chain * factor + addend;
    }
  }
  float sum = 0;
  for (const float chain : chains) sum += chain;
  if (sum < 0) *kept = sum;
}

std::shared_ptr<void> pinned_memory(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaHostAlloc(&memory, bytes, cudaHostAllocMapped);
  if (status == cudaErrorMemoryAllocation) throw std::bad_alloc();
  check(status, "pinning host memory");
  return {memory, [](void* address) { cudaFreeHost(address); }};
}

std::string megabytes(std::int64_t bytes) {
  return std::to_string((bytes + 999'999) / 1'000'000) + " MB";
}

}  // namespace

std::vector<DeviceInfo> find_gpus() {
  int driver = 0;
  int count = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) throw Unavailable("no CUDA driver is installed");
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess)
    throw Unavailable(std::string("CUDA cannot start: ") + cudaGetErrorString(status));
  std::vector<DeviceInfo> gpus;
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp gpu{};
    check(cudaGetDeviceProperties(&gpu, index), "asking about a GPU");
    gpus.push_back({gpu.name, true, static_cast<std::int64_t>(gpu.totalGlobalMem),
                    gpu_driver_version() + " (CUDA " + std::to_string(driver / 1000) + "." +
                        std::to_string(driver % 1000 / 10) + ")"});
  }
  if (gpus.empty()) throw Unavailable("there is no CUDA GPU");
  return gpus;
}

CudaDevice::CudaDevice(int index) {
  // This makes the context, and so fails on a GPU that is full or reserved.
  if (const cudaError_t status = cudaSetDevice(index); status != cudaSuccess) {
    throw Unavailable(std::string("the GPU cannot be used: ") + cudaGetErrorString(status));
  }
  if (10 * device_attribute(cudaDevAttrComputeCapabilityMajor) +
          device_attribute(cudaDevAttrComputeCapabilityMinor) <
      75)
    throw Unavailable("the GPU is older than compute capability 7.5");
  check(cudaDeviceGetPCIBusId(bus_id_.data(), static_cast<int>(bus_id_.size()), index),
        "asking for the GPU's address");
  for (Stream* owner : {&stream_, &reading_stream_}) {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "making a stream");
    owner->reset(stream);
  }
  for (Event* owner : {&start_, &stop_}) {
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event), "making an event");
    owner->reset(event);
  }
}

Outcome CudaDevice::bind(Images inputs, Images outputs) {
  input_mirrors_.clear();
  output_mirrors_.clear();
  inputs_.clear();
  outputs_.clear();
  transfers_s_.reset();
  std::int64_t needed = 0;
  std::int64_t pixel_bytes = 0;
  for (const Images images : {inputs, outputs}) {
    for (const GuardedImage& image : images) {
      needed += image.placement().file_bytes;
      pixel_bytes += image.placement().shape.bytes();
    }
  }
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the free memory");
  if (needed > static_cast<std::int64_t>(free)) {
    const std::string reason = "the case needs " + megabytes(needed) + " on the GPU, and " +
                               megabytes(static_cast<std::int64_t>(free)) + " are free";
    // The host maps only pages that hold pixels, but a GPU must allocate all the padding too. A
    // case that is almost all padding is therefore declined, unless it would fit but for other
    // processes.
    return needed > 1000 * pixel_bytes && needed > static_cast<std::int64_t>(total / 10 * 9)
               ? Outcome::decline(reason)
               : Outcome::skip(reason);
  }

  const auto mirror = [](const GuardedImage& image, std::vector<Mirror>& mirrors) {
    mirrors.push_back({&image, allocate<std::byte>(image.placement().file_bytes)});
    View view = image.view();
    view.data = mirrors.back().memory.get() + image.placement().first_byte;
    return view;
  };
  for (const GuardedImage& image : inputs) inputs_.push_back(mirror(image, input_mirrors_));
  for (const GuardedImage& image : outputs) outputs_.push_back(mirror(image, output_mirrors_));
  upload_inputs();
  return {};
}

void CudaDevice::enqueue_copy(const Mirror& mirror, const ByteRange& range,
                              cudaMemcpyKind direction) const {
  std::byte* from = mirror.on_host(range.begin);
  std::byte* to = mirror.on_gpu(range.begin);
  if (direction == cudaMemcpyDeviceToHost) std::swap(from, to);
  check(cudaMemcpyAsync(to, from, range.end - range.begin, direction, stream_.get()),
        "copying an image");
}

void CudaDevice::copy(const std::vector<Mirror>& mirrors, cudaMemcpyKind direction) const {
  for (const Mirror& mirror : mirrors) {
    for (const ByteRange& range : mirror.image->placement().used_pages())
      enqueue_copy(mirror, range, direction);
  }
  check(cudaStreamSynchronize(stream_.get()), "copying an image");
}

void CudaDevice::copy(const std::vector<Mirror>& mirrors, Pieces pieces,
                      cudaMemcpyKind direction) const {
  for (const Piece& piece : pieces)
    enqueue_copy(mirrors[piece.image], mirrors[piece.image].range_of(piece), direction);
  check(cudaStreamSynchronize(stream_.get()), "copying an image");
}

void CudaDevice::upload_outputs() {
  spoiled_.clear();
  copy(output_mirrors_, cudaMemcpyHostToDevice);
}

void CudaDevice::upload_input_pieces(Pieces pieces) {
  copy(input_mirrors_, pieces, cudaMemcpyHostToDevice);
}

void CudaDevice::upload_output_pieces(Pieces pieces) {
  const Pieces watched = pieces.first(std::min(pieces.size(), most_watched_pixels));
  spoiled_.assign(watched.begin(), watched.end());
  copy(output_mirrors_, pieces, cudaMemcpyHostToDevice);
}

void CudaDevice::download_output_pieces(Pieces pieces) {
  copy(output_mirrors_, pieces, cudaMemcpyDeviceToHost);
}

bool CudaDevice::differs_from_host(const Mirror& mirror, const ByteRange& range) const {
  constexpr std::int64_t most_bytes_at_once = 16 << 20;
  std::vector<std::byte> bytes;
  for (std::int64_t at = range.begin; at < range.end; at += most_bytes_at_once) {
    bytes.resize(std::min(range.end - at, most_bytes_at_once));
    check(cudaMemcpyAsync(bytes.data(), mirror.on_gpu(at), bytes.size(), cudaMemcpyDeviceToHost,
                          reading_stream_.get()),
          "reading an image");
    check(cudaStreamSynchronize(reading_stream_.get()), "reading an image");
    if (std::memcmp(bytes.data(), mirror.on_host(at), bytes.size()) != 0) return true;
  }
  return false;
}

bool CudaDevice::inputs_differ() {
  for (const Mirror& mirror : input_mirrors_) {
    for (const ByteRange& range : mirror.image->placement().used_pages()) {
      if (differs_from_host(mirror, range)) return true;
    }
  }
  return false;
}

bool CudaDevice::spoiled_pixels_were_written() const {
  if (spoiled_.empty()) return false;
  std::this_thread::sleep_for(other_stream_wait);
  return std::any_of(spoiled_.begin(), spoiled_.end(), [this](const Piece& piece) {
    const Mirror& mirror = output_mirrors_[piece.image];
    return differs_from_host(mirror, mirror.range_of(piece));
  });
}

double CudaDevice::between_events(const std::function<void()>& enqueue,
                                  const std::function<void()>& once_enqueued) {
  check(cudaEventRecord(start_.get(), stream_.get()), "recording an event");
  enqueue();
  check(cudaEventRecord(stop_.get(), stream_.get()), "recording an event");
  once_enqueued();
  check(cudaEventSynchronize(stop_.get()), "running a kernel");
  // A variant that launches with <<<>>> may not have checked for errors.
  check(cudaGetLastError(), "launching a kernel");
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "reading the events");
  return std::max(milliseconds * 1e-3, 1e-9);
}

void CudaDevice::enqueue_calls(const Kernel& kernel, std::int64_t calls) {
  for (std::int64_t call = 0; call < calls; ++call) kernel(inputs_, outputs_, *this);
}

double CudaDevice::time_calls(const Kernel& kernel, std::int64_t calls) {
  return between_events([&] { enqueue_calls(kernel, calls); });
}

void CudaDevice::flush_caches() {
  const std::int64_t count = 2 * std::int64_t{device_attribute(cudaDevAttrL2CacheSize)} / 16;
  if (!flush_buffer_) {
    flush_buffer_ = allocate<uint4>(count);
    check(cudaMemsetAsync(flush_buffer_.get(), 0, count * sizeof(uint4), stream_.get()),
          "flushing the L2 cache");
  }
  // Writing would leave dirty lines for the sample to write back.
  launch(*this, {count / copy_threads + 1, dim3(copy_threads)}, read_vectors, flush_buffer_.get(),
         count);
}

std::optional<double> CudaDevice::time_sample(const Kernel& kernel, std::int64_t calls) {
  DeviceState now;
  const std::optional<double> seconds = time_on_held_stream(
      [&] {
        const Stopwatch enqueueing;
        enqueue_calls(kernel, calls);
        const double enqueue_s = enqueueing.seconds() / static_cast<double>(calls);
        block_state_.enqueue_s = std::min(block_state_.enqueue_s.value_or(enqueue_s), enqueue_s);
      },
      // An idle GPU lowers its clocks, so they are read while it works.
      [&] { now = gpu_clocks(bus_id_.data()); });
  add_new(block_state_.throttling, now.throttling);
  if (seconds && (!block_best_s_ || seconds < block_best_s_)) {
    block_best_s_ = seconds;
    block_state_.core_mhz = now.core_mhz;
    block_state_.memory_mhz = now.memory_mhz;
  }
  return seconds;
}

std::optional<double> CudaDevice::time_on_held_stream(const std::function<void()>& enqueue,
                                                      const std::function<void()>& once_released) {
  if (!holding_works_) return between_events(enqueue, once_released);

  if (!hold_flags_) hold_flags_ = pinned_memory(sizeof(HoldFlags));
  auto* flags = static_cast<volatile HoldFlags*>(hold_flags_.get());
  flags->open = 0;
  flags->timed_out = 0;
  launch(*this, {1, dim3(1)}, hold_stream, flags);
  bool written_early = false;
  const double seconds = between_events(enqueue, [&] {
    written_early = spoiled_pixels_were_written();
    flags->open = 1;
    once_released();
  });
  holding_works_ = flags->timed_out == 0;
  if (holding_works_ && written_early)
    report_fault("the output was written before the context's stream had started on the call");
  return holding_works_ ? std::optional(seconds) : std::nullopt;
}

/// Times transfers with pinned host memory, which an optimised program would use.
double CudaDevice::time_transfer(const std::vector<Mirror>& mirrors, cudaMemcpyKind direction) {
  double seconds = 0;
  for (const Mirror& mirror : mirrors) {
    const std::size_t bytes = mirror.image->placement().shape.bytes();
    const std::shared_ptr<void> host = pinned_memory(bytes);
    const auto move = [&](cudaMemcpyKind way) {
      const bool up = way == cudaMemcpyHostToDevice;
      check(cudaMemcpyAsync(up ? mirror.memory.get() : host.get(),
                            up ? host.get() : mirror.memory.get(), bytes, way, stream_.get()),
            "timing a transfer");
    };
    // Download first, so that the timed uploads leave the GPU's data unchanged.
    move(cudaMemcpyDeviceToHost);
    double best = std::numeric_limits<double>::infinity();
    for (int attempt = 0; attempt < 3; ++attempt)
      best = std::min(best, between_events([&] { move(direction); }));
    seconds += best;
  }
  return seconds;
}

double CudaDevice::time_empty_kernel() {
  const auto enqueue = [this] { launch(*this, {}, do_nothing); };
  spoiled_.clear();
  // The first launch loads the kernel, which must not happen while the stream is held.
  double best_s = between_events(enqueue);
  for (int attempt = 0; attempt < 5; ++attempt)
    best_s = std::min(best_s, time_on_held_stream(enqueue, [] {}).value_or(best_s));
  return best_s;
}

std::optional<DeviceState> CudaDevice::finish_block() {
  DeviceState state = std::exchange(block_state_, {});
  block_best_s_.reset();
  state.launch_gaps_hidden = holding_works_;
  download_outputs();
  if (!launch_s_) launch_s_ = time_empty_kernel();
  state.launch_s = launch_s_;
  if (!transfers_s_) {
    transfers_s_ = {time_transfer(input_mirrors_, cudaMemcpyHostToDevice),
                    time_transfer(output_mirrors_, cudaMemcpyDeviceToHost)};
  }
  state.clock = "events";
  state.upload_s = transfers_s_->first;
  state.download_s = transfers_s_->second;
  return state;
}

std::vector<Kernel> CudaDevice::floor_kernels(const Shapes& shapes) const {
  const auto vectors_in = [](const std::vector<Shape>& images) {
    std::int64_t bytes = 0;
    for (const Shape& shape : images) bytes += shape.bytes();
    return (bytes + 15) / 16;
  };
  const std::int64_t reads = vectors_in(shapes.inputs);
  const std::int64_t writes = vectors_in(shapes.outputs);
  const std::shared_ptr<uint4> from = allocate<uint4>(reads);
  const std::shared_ptr<uint4> to = allocate<uint4>(writes);
  check(cudaMemsetAsync(from.get(), 0x5b, reads * sizeof(uint4), stream_.get()),
        "filling the floor's source");
  std::vector<Kernel> kernels{[=](Inputs, Outputs, Context& context) {
    launch(context, {(std::max(reads, writes) - 1) / vectors_per_block + 1, dim3(copy_threads)},
           move_vectors, from.get(), reads, to.get(), writes);
  }};
  if (reads == writes) {
    kernels.emplace_back([=](Inputs, Outputs, Context& context) {
      check(cudaMemcpyAsync(to.get(), from.get(), reads * sizeof(uint4), cudaMemcpyDeviceToDevice,
                            stream_of(context)),
            "copying on the GPU");
    });
  }
  return kernels;
}

Roof CudaDevice::measure_roof() {
  const auto best_s = [&](const Kernel& kernel) {
    double best = std::numeric_limits<double>::infinity();
    for (int attempt = 0; attempt < 5; ++attempt)
      best = std::min(best, between_events([&] { kernel({}, {}, *this); }));
    return best;
  };
  Roof roof;
  const Shape half{PixelType::u8, device_attribute(cudaDevAttrL2CacheSize), 8};
  for (const Kernel& copier : floor_kernels({half.type, {half}, {half}})) {
    roof.gigabytes_per_s =
        std::max(roof.gigabytes_per_s, 2e-9 * static_cast<double>(half.bytes()) / best_s(copier));
  }
  const std::int64_t blocks = 64 * std::int64_t{device_attribute(cudaDevAttrMultiProcessorCount)};
  const std::shared_ptr<float> kept = allocate<float>(1);
  roof.gigaflops =
      2e-9 * static_cast<double>(blocks) * copy_threads * chains_per_thread * chain_length /
      best_s([&](Inputs, Outputs, Context& context) {
        launch(context, {blocks, dim3(copy_threads)}, multiply_and_add, kept.get(), 0.5F, 1.0F);
      });
  return roof;
}

}  // namespace pixbench::cuda
