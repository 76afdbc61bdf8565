#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/model/field.h"

namespace pixbench {

struct DeviceInfo {
  std::string name;
  bool gpu = true;
  std::int64_t memory_bytes = 0;
  std::string driver;
};

void visit_fields(Is<DeviceInfo> auto& device, auto&& visit) {
  visit(required({"name", "", "The model of the device."}), device.name);
  visit({"gpu", "", "False for an OpenCL device that runs on the CPU."}, device.gpu);
  visit({"memory_bytes", "bytes", "The size of its memory."}, device.memory_bytes);
  visit({"driver", "", "The version of its driver."}, device.driver);
}

/// The measured limits of one device, or of the CPU on a number of threads.
struct Roof {
  std::string device_name;
  int threads = 0;
  double gigaflops = 0;
  double gigabytes_per_s = 0;
};

void visit_fields(Is<Roof> auto& roof, auto&& visit) {
  visit(required({"device_name", "", "The device, or empty for the CPU."}), roof.device_name);
  visit(required({"threads", "", "The CPU threads that were used."}), roof.threads);
  visit(required({"gigaflops", "GFLOP/s", "The peak of f32 multiplies and adds on registers."}),
        roof.gigaflops);
  visit(
      required({"gigabytes_per_s", "GB/s",
                "The bandwidth of reads and writes together, on more bytes than the caches hold."}),
      roof.gigabytes_per_s);
}

struct Machine {
  std::string id;
  std::string cpu;
  int cores = 0;
  std::optional<double> cpu_quota;
  std::vector<std::string> isas;
  std::int64_t cache_bytes = 0;
  std::string kernel;
  std::optional<std::string> governor;
  std::optional<bool> turbo;
  std::vector<DeviceInfo> gpus;
  std::vector<Roof> roofs;
  std::optional<std::string> name;
};

void visit_fields(Is<Machine> auto& machine, auto&& visit) {
  visit(required({"id", "", "A hash of the CPU model, the usable cores and the GPU models."}),
        machine.id);
  visit(required({"cpu", "", "The CPU model."}), machine.cpu);
  visit(required({"cores", "", "The cores that pixbench may use.", R"({"minimum": 1})"}),
        machine.cores);
  visit({"cpu_quota", "CPUs", "The quota, if a cgroup sets one."}, machine.cpu_quota);
  visit({"isas", "", "The instruction sets that the CPU has."}, machine.isas);
  visit({"cache_bytes", "bytes", "The size of the largest cache."}, machine.cache_bytes);
  visit({"kernel", "", "The operating system and its release."}, machine.kernel);
  visit({"governor", "", "The CPU frequency governor, if it can be read."}, machine.governor);
  visit({"turbo", "", "Whether turbo is on, if that can be read."}, machine.turbo);
  visit(required({"gpus", "", "The GPUs that the workers found."}), machine.gpus);
  visit({"roofs", "", "The measured limits of the CPU and of each GPU."}, machine.roofs);
  visit({"name", "", "The name that `history add --machine` gave it."}, machine.name);
}

}  // namespace pixbench
