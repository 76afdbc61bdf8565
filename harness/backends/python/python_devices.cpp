#include "harness/backends/python/python_devices.h"

#include <algorithm>

#include "harness/backends/python/interpreter.h"
#include "harness/worker/heap.h"

namespace pixbench::python {
namespace {

template <class Work>
double host_seconds_for(const Work& work) {
  const std::int64_t start_ns = monotonic_ns();
  work();
  return 1e-9 * static_cast<double>(std::max<std::int64_t>(monotonic_ns() - start_ns, 1));
}

void time_transfer(const char* op, double& best_s) {
  const double seconds = host_seconds_for([&] { interpreter.ask(op); });
  best_s = best_s > 0 ? std::min(best_s, seconds) : seconds;
}

}  // namespace

Outcome PythonCpuDevice::bind(Images inputs, Images outputs) {
  returned_ = ReturnedArrays(views_of<View>(outputs));
  if (function_) bind_arrays(plan(), function_->interleaved, inputs, outputs);
  return CpuDevice::bind(inputs, outputs);
}

double PythonCpuDevice::time_calls(const Kernel& kernel, std::int64_t calls) {
  if (!function_) return CpuDevice::time_calls(kernel, calls);
  if (function_->returns_outputs) returned_.release();
  // A function allocates its temporaries in every call. The first call also fills Python's and
  // NumPy's caches, by amounts that depend on the file, and so the heap is settled again after it.
  if (++runs_ == 2 && heap_offset_) settle_heap(*heap_offset_);
  double seconds = 0;
  double cpu_s = 0;
  // The wall time includes the readings, so that they cannot add to the share of CPUs.
  const double wall_s = host_seconds_for([&] {
    const double before_s = cpu_time_.seconds();
    seconds = CpuDevice::time_calls(kernel, calls);
    cpu_s = cpu_time_.seconds() - before_s;
  });
  if (is_sampling_) {
    // A descendant that has ended takes its time with it.
    cpu_s_ += std::max(0.0, cpu_s);
    wall_s_ += wall_s;
  }
  if (function_->returns_outputs) {
    if (std::optional<std::string> fault = returned_.collect()) report_fault(std::move(*fault));
  }
  return seconds;
}

std::optional<double> PythonCpuDevice::time_sample(const Kernel& kernel, std::int64_t calls) {
  is_sampling_ = true;
  const double seconds = time_calls(kernel, calls);
  is_sampling_ = false;
  return seconds;
}

void PythonCpuDevice::upload_outputs() {
  // Every block of samples begins with this.
  if (function_) cpu_time_.find_threads();
  returned_.write_all();
}

void PythonCpuDevice::add_measurements(Measurement& measured) const {
  if (wall_s_ > 0) measured.cpus_used = cpu_s_ / wall_s_;
  measured.allocates_output = function_ && function_->returns_outputs;
}

PythonGpuDevice::PythonGpuDevice(const std::string& library, int index) {
  interpreter.ask("open_gpu", {{"library", library}, {"index", index}});
}

Outcome PythonGpuDevice::bind(Images inputs, Images outputs) {
  bind_arrays(plan(), function_.value().interleaved, inputs, outputs);
  return {};
}

double PythonGpuDevice::time_calls(const Kernel& kernel, std::int64_t calls) {
  interpreter.ask("release");
  const double seconds = host_seconds_for([&] {
    for (std::int64_t call = 0; call < calls; ++call) kernel({}, {}, *this);
  });
  if (const Json answer = interpreter.ask("collect"); answer.contains("fault"))
    report_fault(answer["fault"]);
  return seconds;
}

void PythonGpuDevice::flush_caches() { interpreter.ask("flush_caches"); }
void PythonGpuDevice::upload_inputs() { time_transfer("upload_inputs", state_.upload_s); }
void PythonGpuDevice::upload_outputs() { interpreter.ask("upload_outputs"); }
void PythonGpuDevice::download_outputs() { time_transfer("download_outputs", state_.download_s); }
bool PythonGpuDevice::inputs_differ() { return interpreter.ask("compare_inputs").at("differ"); }

std::optional<DeviceState> PythonGpuDevice::finish_block() {
  download_outputs();
  return state_;
}

void PythonGpuDevice::add_measurements(Measurement& measured) const {
  measured.allocates_output = function_.value().returns_outputs;
}

std::vector<Kernel> PythonGpuDevice::floor_kernels(const Shapes& /*shapes*/) const {
  throw Unavailable("a Python library's GPU has no floor");
}

}  // namespace pixbench::python
