// A case's inputs, outputs and expected outputs. The driver usually owns them, but a case may be
// too large for one machine, and the worker's processes then each own their part.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "harness/measure/clock_check.h"
#include "harness/measure/run_config.h"
#include "harness/protocol/messages.h"

namespace pixbench {

/// A reply whose outcome includes the checks of the buffers.
struct CheckedReply {
  Reply reply;
  RoundTrip trip;
  /// This is for the case's own input.
  Deviation deviation;
};

/// What a runner needs from the owner of the buffers.
class BufferAccess {
 public:
  virtual ~BufferAccess() = default;

  /// Returns a skip if the buffers would not fit in memory. It allocates nothing.
  [[nodiscard]] virtual Outcome has_room() const = 0;

  /// Gives a prepared worker its buffers, with a guard page at the `anchor` end of each.
  virtual Outcome bind(Endpoint& worker, Arrangement arrangement, Anchor anchor) = 0;

  /// Returns true if `bind` accepts `Anchor::end`.
  [[nodiscard]] virtual bool can_anchor_at_end() const = 0;

  /// Computes the expected outputs, unless that has been done. It must follow `bind`.
  virtual Outcome compute_expected(bool with_alternates) = 0;

  /// Gives a bound worker the inputs among which its timed calls are to switch, and pauses it.
  virtual Outcome share_alternates(Endpoint& worker, Arrangement arrangement) = 0;

  /// Sends a `RunRequest` or a `SampleRequest`, pauses the worker, and checks that the inputs are
  /// unchanged. If `checked`, it also poisons the outputs first and compares them afterwards.
  virtual CheckedReply ask(Endpoint& worker, Request request, Arrangement arrangement,
                           bool checked) = 0;
};

/// What computes the expected outputs.
struct Reference {
  /// Unless this has another owner, it is ended whenever it has done its work.
  std::shared_ptr<Endpoint> worker;
  /// See `Catalog::stand_in_for`.
  std::string stand_in{};
};

/// Buffers in the driver's shared memory. Each part is made only when a variant needs it.
class DriverBuffers : public BufferAccess {
 public:
  /// Above this size, a second copy of the buffers is slow to make, and idle workers hold a lot of
  /// memory.
  static constexpr std::int64_t large_case_bytes = 256 << 20;

  DriverBuffers(Case the_case, std::uint64_t seed, Reference reference)
      : case_(std::move(the_case)), seed_(seed), reference_(std::move(reference)) {}

  [[nodiscard]] Outcome has_room() const override;
  Outcome bind(Endpoint& worker, Arrangement arrangement, Anchor anchor) override;
  [[nodiscard]] bool can_anchor_at_end() const override {
    return case_.plan.bytes() <= large_case_bytes;
  }
  Outcome compute_expected(bool with_alternates) override;
  Outcome share_alternates(Endpoint& worker, Arrangement arrangement) override;
  CheckedReply ask(Endpoint& worker, Request request, Arrangement arrangement,
                   bool checked) override;

  /// Makes the inputs and outputs. Returns a skip if there is no room for them.
  Outcome allocate();

  /// Runs the reference on what the inputs hold now. `end_reference` should follow the last run.
  Outcome run_reference(ExpectedOutputs& expected);
  void end_reference();

  /// Whoever writes other inputs says here what to expect for them. Nothing means the case's own.
  void expect(std::optional<Expectation> other) { other_expectation_ = std::move(other); }

  /// Returns null until the buffers have been made.
  [[nodiscard]] Workload* workload() const { return workload_.get(); }

  [[nodiscard]] bool has_expected() const { return expected_ && expected_->ok(); }
  /// Returns the first outcome of the reference that was not ok.
  [[nodiscard]] const Outcome& reference_outcome() const { return reference_outcome_; }

 private:
  Outcome compute_alternates();

  Case case_;
  std::uint64_t seed_;
  Reference reference_;
  std::unique_ptr<Workload> workload_;
  std::optional<Outcome> allocation_;
  std::optional<Outcome> expected_;
  std::optional<Outcome> alternates_;
  Outcome reference_outcome_;
  KnownInputs known_;
  std::optional<Expectation> other_expectation_;
};

/// Buffers that the harness inside the worker's processes makes, poisons and compares.
class WorkerBuffers : public BufferAccess {
 public:
  WorkerBuffers(const Case& the_case, std::uint64_t seed)
      : fill_{the_case.dataset, seed, the_case.layout} {}

  [[nodiscard]] Outcome has_room() const override { return {}; }
  Outcome bind(Endpoint& worker, Arrangement arrangement, Anchor anchor) override;
  /// This is false because the worker itself checks with a guard page at each end.
  [[nodiscard]] bool can_anchor_at_end() const override { return false; }
  Outcome compute_expected(bool /*with_alternates*/) override { return {}; }
  Outcome share_alternates(Endpoint& worker, Arrangement arrangement) override;
  CheckedReply ask(Endpoint& worker, Request request, Arrangement arrangement,
                   bool checked) override;

  /// Returns an empty string until a worker has made the inputs.
  [[nodiscard]] const std::string& input_hash() const { return input_hash_; }

 private:
  FillRequest fill_;
  std::string input_hash_;
};

/// The buffers of all cases that have the same pixels, whoever owns them.
class CaseBuffers {
 public:
  CaseBuffers(const Case& the_case, std::uint64_t seed, Reference reference)
      : in_driver_(the_case, seed, std::move(reference)), in_worker_(the_case, seed) {}

  BufferAccess& owned_by(BufferOwner owner) {
    return owner == BufferOwner::driver ? static_cast<BufferAccess&>(in_driver_) : in_worker_;
  }

  DriverBuffers& in_driver() { return in_driver_; }

  /// Returns an empty string if nobody has made the inputs.
  [[nodiscard]] std::string input_hash() const {
    const Workload* workload = in_driver_.workload();
    return workload != nullptr ? workload->input_hash() : in_worker_.input_hash();
  }

 private:
  DriverBuffers in_driver_;
  WorkerBuffers in_worker_;
};

}  // namespace pixbench
