#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/worker/call_checker.h"
#include "harness/worker/device.h"
#include "harness/worker/preparation.h"

namespace pixbench {

/// Answers requests from the registry. It holds one prepared subject and one set of buffers.
class Session : public Endpoint {
 public:
  Reply ask(const Request& request, const std::vector<int>& files) override;
  void end() override;

  /// Says where an address lies in the bound buffers or their guards. Returns nothing elsewhere.
  [[nodiscard]] std::string describe_address(const void* address) const;

  /// Returns true while requests go to other processes, which are children of this one.
  [[nodiscard]] bool is_forwarding() const { return delegate_ != nullptr; }

 protected:
  /// An empty `kind` means the CPU.
  virtual std::unique_ptr<Device> open_device(const std::string& kind, int index, int threads,
                                              const std::string& isa);

 private:
  using Files = std::vector<int>;

  Reply dispatch(const Request& request, const Files& files);

  /// Returns true if the request belongs to the delegate.
  bool route_to_delegate(const Request& request);

  static Reply answer(const DescribeRequest& request, const Files& files);
  static Reply answer(const PlanRequest& request, const Files& files);
  Reply answer(const RoofRequest& request, const Files& files);
  Reply answer(const PrepareRequest& request, const Files& files);
  Reply answer(const ReleaseRequest& request, const Files& files);
  Reply answer(const BindRequest& request, const Files& files);
  Reply answer(const AlternatesRequest& request, const Files& files);
  Reply answer(const RunRequest& request, const Files& files);
  Reply answer(const SampleRequest& request, const Files& files);
  static Reply answer(const auto& request, const Files& /*files*/) {
    return {Outcome::skip("this worker does not know the request " + std::string(request.op))};
  }

  [[nodiscard]] Images inputs() const;
  [[nodiscard]] Images outputs() const;
  /// Asks the variant whether it accepts what the buffers hold now.
  [[nodiscard]] Outcome screen() const;
  void unbind();

  void require_prepared() const;
  void require_bound() const;

  std::unique_ptr<Endpoint> delegate_;
  PlannedCase planned_;
  const Variant<ParamValues>* variant_ = nullptr;
  bool screens_ = false;
  std::vector<GuardedImage> images_;
  std::size_t input_count_ = 0;
  /// The checker changes the inputs through these. The kernel's own mappings stay read-only.
  std::vector<GuardedImage> writable_inputs_;
  std::unique_ptr<Device> device_;
  std::optional<CallChecker> checker_;
  /// A variant has one kernel. The floor has one for each way to move the bytes.
  std::vector<Kernel> kernels_;
};

}  // namespace pixbench
