// The `opencl` device.

#include <algorithm>
#include <cstring>
#include <map>

#include <fmt/format.h>

#include "harness/backends/opencl/opencl.h"
#include "harness/base/stopwatch.h"
#include "harness/worker/device.h"

namespace pixbench {
namespace {

// The source holds no zeros, so the second condition only keeps the loads that have no store.
constexpr const char* floor_source = R"(
kernel void move_vectors(global const uint4* from, long reads, global uint4* to, long writes) {
  const long index = get_global_id(0);
  const uint4 vector = index < reads ? from[index] : (uint4)(1);
  if (index < writes || (vector.x | vector.y | vector.z | vector.w) == 0) to[index] = vector;
})";

/// Returns the devices of all platforms, with GPUs first.
std::vector<cl::Device> all_devices() {
  std::vector<cl::Device> all;
  std::vector<cl::Platform> platforms;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error&) {
    throw Unavailable("no OpenCL platform is installed");
  }
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> own;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &own);
    all.insert(all.end(), own.begin(), own.end());
  }
  if (all.empty()) throw Unavailable("no OpenCL platform has a device");
  std::stable_partition(all.begin(), all.end(), [](const cl::Device& device) {
    return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0;
  });
  return all;
}

std::vector<DeviceInfo> find_devices() {
  std::vector<DeviceInfo> found;
  for (const cl::Device& device : all_devices()) {
    found.push_back({device.getInfo<CL_DEVICE_NAME>(),
                     (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) == 0,
                     static_cast<std::int64_t>(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()),
                     device.getInfo<CL_DRIVER_VERSION>()});
  }
  return found;
}

/// Each device keeps one queue for the life of the process, because compiled kernels belong to the
/// queue's context.
const cl::CommandQueue& queue_of(int index) {
  static auto* const queues = new std::map<int, cl::CommandQueue>;
  if (!queues->contains(index)) {
    const cl::Device device = all_devices().at(index);
    queues->emplace(index,
                    cl::CommandQueue(cl::Context(device), device, CL_QUEUE_PROFILING_ENABLE));
  }
  return queues->at(index);
}

class OpenClDevice : public Accelerator {
 public:
  explicit OpenClDevice(int index) : queue_(queue_of(index)) {}

  [[nodiscard]] void* stream() const override { return queue_(); }

  /// Returns a new event to attach to a command that is being timed.
  cl::Event* next_event() const { return &events_.emplace_back(); }

  Outcome bind(Images inputs, Images outputs) override {
    input_mirrors_.clear();
    output_mirrors_.clear();
    inputs_.clear();
    outputs_.clear();
    for (const GuardedImage& image : inputs)
      inputs_.push_back(input_mirrors_.emplace_back(mirror(image.view())).device);
    for (const GuardedImage& image : outputs)
      outputs_.push_back(output_mirrors_.emplace_back(mirror(image.view())).device);
    upload(input_mirrors_);
    return {};
  }

  double time_calls(const Kernel& kernel, std::int64_t calls) override {
    queue_.finish();
    events_.clear();
    cl::Event before, after;
    queue_.enqueueMarkerWithWaitList(nullptr, &before);
    queue_.flush();
    for (std::int64_t call = 0; call < calls; ++call) kernel(inputs_, outputs_, *this);
    queue_.enqueueMarkerWithWaitList(nullptr, &after);
    queue_.finish();
    // Halide does not expose its events, so the markers stand in for them.
    const cl_ulong start = events_.empty()
                               ? before.getProfilingInfo<CL_PROFILING_COMMAND_END>()
                               : events_.front().getProfilingInfo<CL_PROFILING_COMMAND_START>();
    const cl_ulong end =
        (events_.empty() ? after : events_.back()).getProfilingInfo<CL_PROFILING_COMMAND_END>();
    return 1e-9 * static_cast<double>(std::max(end, start + 1) - start);
  }

  void flush_caches() override {
    // OpenCL does not reliably give the size of the last-level cache. This exceeds any GPU's.
    constexpr std::int64_t bytes = 256 << 20;
    if (flush_buffer_() == nullptr) flush_buffer_ = allocate(bytes);
    queue_.enqueueFillBuffer(flush_buffer_, cl_uint4{}, 0, bytes);
  }

  void upload_inputs() override { upload(input_mirrors_); }
  void upload_outputs() override { upload(output_mirrors_); }
  void download_outputs() override { download(); }
  void upload_input_pieces(Pieces pieces) override { upload(input_mirrors_, pieces); }
  void upload_output_pieces(Pieces pieces) override { upload(output_mirrors_, pieces); }

  void download_output_pieces(Pieces pieces) override {
    for (const Piece& piece : pieces) {
      const Mirror& mirror = output_mirrors_[piece.image];
      queue_.enqueueReadBuffer(mirror.buffer, CL_FALSE, mirror.offset_of(piece), piece.bytes,
                               mirror.host.raw_row(0) + piece.offset);
    }
    queue_.finish();
  }

  bool inputs_differ() override {
    bool differ = false;
    std::vector<std::byte> copy;
    for (const Mirror& mirror : input_mirrors_) {
      mirror.for_each_part([&](std::size_t offset, std::size_t bytes, const void* host) {
        copy.resize(bytes);
        queue_.enqueueReadBuffer(mirror.buffer, CL_TRUE, offset, bytes, copy.data());
        differ |= std::memcmp(copy.data(), host, bytes) != 0;
      });
    }
    return differ;
  }

  std::optional<DeviceState> finish_block() override {
    return DeviceState{.clock = "events",
                       .upload_s = upload(input_mirrors_),
                       .download_s = download(),
                       .launch_gaps_hidden = events_.size() == 1};
  }

  [[nodiscard]] std::vector<Kernel> floor_kernels(const Shapes& shapes) const override {
    const auto vectors_in = [](const std::vector<Shape>& images) {
      std::int64_t bytes = 0;
      for (const Shape& shape : images) bytes += shape.bytes();
      return (bytes + 15) / 16;
    };
    const cl_long reads = vectors_in(shapes.inputs);
    const cl_long writes = vectors_in(shapes.outputs);
    const cl::Buffer from = allocate(16 * reads);
    const cl::Buffer to = allocate(16 * writes);
    queue_.enqueueFillBuffer(from, std::uint8_t{0x5b}, 0, 16 * reads);
    if (reads == writes) {
      return {[=, this](Inputs, Outputs, Context&) {
        queue_.enqueueCopyBuffer(from, to, 0, 0, 16 * reads, nullptr, next_event());
      }};
    }
    cl::Kernel kernel = opencl::build(*this, floor_source, "move_vectors");
    kernel.setArg(0, from);
    kernel.setArg(1, reads);
    kernel.setArg(2, to);
    kernel.setArg(3, writes);
    const std::size_t items = (std::max(reads, writes) + 255) / 256 * 256;
    return {[=, buffers = std::array{from, to}](Inputs, Outputs, Context& context) {
      opencl::enqueue(context, kernel, items, cl::NullRange);
    }};
  }

 private:
  struct Mirror {
    View host;
    View device;
    cl::Buffer buffer;

    /// The planes lie further apart in the buffer than on the host.
    [[nodiscard]] std::size_t offset_of(const Piece& piece) const {
      const std::int64_t size = pixel_bytes(host.type);
      const std::int64_t plane = piece.offset / (host.plane_stride * size);
      return piece.offset + plane * (device.plane_stride - host.plane_stride) * size;
    }

    /// Calls `copy(offset in the buffer, bytes, host address)` once per plane, including the
    /// markers between its rows. If the host has guard pages between the rows, it calls it once per
    /// row.
    template <class Copy>
    void for_each_part(Copy copy) const {
      const std::int64_t size = pixel_bytes(host.type);
      const std::int64_t rows =
          (host.row_stride - host.width) * size < page_bytes() ? host.height : 1;
      for (std::int64_t plane = 0; plane < host.planes; ++plane) {
        for (std::int64_t y = 0; y < host.height; y += rows) {
          copy((plane * device.plane_stride + y * device.row_stride) * size,
               ((rows - 1) * host.row_stride + host.width) * size, host.raw_row(y, plane));
        }
      }
    }
  };

  [[nodiscard]] cl::Buffer allocate(std::int64_t bytes) const {
    const auto most = static_cast<std::int64_t>(
        queue_.getInfo<CL_QUEUE_DEVICE>().getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>());
    if (bytes > most)
      throw Unavailable(fmt::format("the case needs a buffer of {} MB, and the device allows {} MB",
                                    bytes / 1'000'000, most / 1'000'000));
    return {queue_.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, static_cast<std::size_t>(bytes)};
  }

  [[nodiscard]] Mirror mirror(const View& host) const {
    // A plane is passed to a kernel as a sub-buffer, which must be well aligned.
    constexpr std::int64_t alignment = 4096;
    View device = host;
    device.plane_stride = (host.plane_stride + alignment - 1) / alignment * alignment;
    const cl::Buffer buffer = allocate(device.plane_stride * host.planes * pixel_bytes(host.type));
    device.data = buffer();
    return {host, device, buffer};
  }

  double upload(const std::vector<Mirror>& mirrors) {
    const Stopwatch watch;
    for (const Mirror& mirror : mirrors) {
      mirror.for_each_part([&](std::size_t offset, std::size_t bytes, const void* host) {
        queue_.enqueueWriteBuffer(mirror.buffer, CL_FALSE, offset, bytes, host);
      });
    }
    queue_.finish();
    return watch.seconds();
  }

  void upload(const std::vector<Mirror>& mirrors, Pieces pieces) {
    for (const Piece& piece : pieces) {
      const Mirror& mirror = mirrors[piece.image];
      queue_.enqueueWriteBuffer(mirror.buffer, CL_FALSE, mirror.offset_of(piece), piece.bytes,
                                mirror.host.raw_row(0) + piece.offset);
    }
    queue_.finish();
  }

  double download() {
    const Stopwatch watch;
    for (const Mirror& mirror : output_mirrors_) {
      mirror.for_each_part([&](std::size_t offset, std::size_t bytes, void* host) {
        queue_.enqueueReadBuffer(mirror.buffer, CL_FALSE, offset, bytes, host);
      });
    }
    queue_.finish();
    return watch.seconds();
  }

  const cl::CommandQueue& queue_;
  std::vector<Mirror> input_mirrors_;
  std::vector<Mirror> output_mirrors_;
  std::vector<ConstView> inputs_;
  std::vector<View> outputs_;
  cl::Buffer flush_buffer_;
  mutable std::vector<cl::Event> events_;
};

const Registration registration = register_device_kind(
    "opencl", {find_devices, [](int index) { return std::make_unique<OpenClDevice>(index); }});

}  // namespace

void opencl::enqueue(Context& context, const cl::Kernel& kernel, const cl::NDRange& items,
                     const cl::NDRange& group) {
  queue_of(context).enqueueNDRangeKernel(kernel, cl::NullRange, items, group, nullptr,
                                         dynamic_cast<OpenClDevice&>(context).next_event());
}

}  // namespace pixbench
