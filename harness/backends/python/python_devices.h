#pragma once

#include "harness/backends/python/arrays.h"
#include "harness/backends/python/cpu_time.h"
#include "harness/worker/cpu_device.h"

namespace pixbench::python {

/// How a Python function takes its arrays and gives its outputs.
struct Convention {
  bool interleaved = false;
  bool returns_outputs = false;
};

/// A device that can call Python functions.
class FunctionHost {
 public:
  virtual ~FunctionHost() = default;
  void expect_function(Convention convention) { function_ = convention; }

 protected:
  /// This is unset while the device runs a kernel in C++, such as a reference or the floor.
  std::optional<Convention> function_;
};

class PythonCpuDevice : public CpuDevice, public FunctionHost {
 public:
  PythonCpuDevice(int threads, const std::string& isa, std::optional<int> heap_offset)
      : CpuDevice(threads, isa), heap_offset_(heap_offset) {}

  Outcome bind(Images inputs, Images outputs) override;
  double time_calls(const Kernel& kernel, std::int64_t calls) override;
  std::optional<double> time_sample(const Kernel& kernel, std::int64_t calls) override;
  void add_measurements(Measurement& measured) const override;

  void upload_outputs() override;
  void download_outputs() override { returned_.read_all(); }
  void upload_output_pieces(Pieces pieces) override { returned_.write(pieces); }
  void download_output_pieces(Pieces pieces) override { returned_.read(pieces); }

 private:
  std::optional<int> heap_offset_;
  std::int64_t runs_ = 0;
  ReturnedArrays returned_;
  CpuTime cpu_time_;
  /// These add up over the samples.
  double cpu_s_ = 0;
  double wall_s_ = 0;
  bool is_sampling_ = false;
};

/// A GPU that a Python library drives. Each call ends when the GPU is idle, on the host's clock.
/// The libraries have no common way to copy a few pixels, so whole images are copied.
class PythonGpuDevice : public Accelerator, public FunctionHost {
 public:
  PythonGpuDevice(const std::string& library, int index);

  Outcome bind(Images inputs, Images outputs) override;
  double time_calls(const Kernel& kernel, std::int64_t calls) override;
  void flush_caches() override;
  std::optional<DeviceState> finish_block() override;
  void add_measurements(Measurement& measured) const override;
  [[nodiscard]] std::vector<Kernel> floor_kernels(const Shapes& shapes) const override;

  void upload_inputs() override;
  void upload_outputs() override;
  void download_outputs() override;
  void upload_input_pieces(Pieces /*pieces*/) override { upload_inputs(); }
  void upload_output_pieces(Pieces /*pieces*/) override { upload_outputs(); }
  void download_output_pieces(Pieces /*pieces*/) override { download_outputs(); }
  bool inputs_differ() override;

 private:
  DeviceState state_{.clock = "wall"};
};

}  // namespace pixbench::python
