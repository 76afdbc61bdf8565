#pragma once

#include <memory>
#include <vector>

#include "harness/check/guarded_image.h"
#include "harness/devices/device.h"
#include "harness/protocol/messages.h"

namespace pixbench {

Shapes shapes_of(PixelType type, const Plan& plan);

/// What a suite or a variant threw: a skip for something that this machine lacks, or else a crash.
Outcome outcome_of(const std::exception& error);

/// Answers requests from the registry. It holds one prepared subject and one set of buffers.
class Session : public Endpoint {
 public:
  Reply ask(const Request& request, const std::vector<int>& files) override;

  /// Says where in the bound buffers or their guards an address lies, or nothing.
  [[nodiscard]] std::string describe_address(const void* address) const;

  [[nodiscard]] bool has_job() const { return relay_ != nullptr; }

 private:
  Reply answer(const Request& request, const std::vector<int>& files);
  Outcome prepare(const Request& request);
  Outcome bind(const Request& request, const std::vector<int>& files);
  Reply sample(const Request& request);

  std::unique_ptr<Endpoint> relay_;
  Plan plan_;
  ParamValues params_;
  const Variant<ParamValues>* variant_ = nullptr;
  std::vector<GuardedImage> images_;

  std::unique_ptr<Device> device_;
  /// One for a variant; for the floor, each way to move the bytes.
  std::vector<Kernel> kernels_;
};

}  // namespace pixbench
