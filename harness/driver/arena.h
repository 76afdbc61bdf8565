#pragma once

#include <memory>
#include <optional>

#include "harness/protocol/steps.h"

namespace pixbench {

/// One case's buffers and expected outputs, each made only once a variant needs it.
class Arena {
 public:
  Arena(Case the_case, std::uint64_t seed, Endpoint& reference)
      : case_(std::move(the_case)), seed_(seed), reference_(reference) {}

  /// A skip if there is no room for them.
  Outcome make_buffers();

  /// Prepares and binds a variant. If that is ok, the expected outputs are ready too.
  Outcome admit(Endpoint& worker, const VariantInfo& variant, const Entry& entry) {
    return admit(worker, variant, entry, case_);
  }

  /// For another case of the group, or a worker of another build that knows the case as `asked`.
  Outcome admit(Endpoint& worker, const VariantInfo& variant, const Entry& entry,
                const Case& asked);

  /// Sends an admitted worker a `run` or `sample` request, and checks what that leaves.
  Checked check(Endpoint& worker, Request request, const Entry& entry);

  /// Empty unless the buffers have been made, or a job has made its rows.
  [[nodiscard]] std::string input_hash() const {
    return workload_ ? workload_->input_hash() : jobs_hash_;
  }

  /// Only after `make_buffers` was ok, or `admit` for an entry that does not make its own rows.
  [[nodiscard]] Workload& workload() const { return *workload_; }

  [[nodiscard]] bool reference_gave_up() const { return expected_ && !expected_->ok(); }
  [[nodiscard]] bool has_expected() const { return expected_ && expected_->ok(); }

 private:
  Case case_;
  std::uint64_t seed_;
  Endpoint& reference_;
  std::unique_ptr<Workload> workload_;
  std::optional<Outcome> buffers_;
  std::optional<Outcome> expected_;
  std::string jobs_hash_;
};

}  // namespace pixbench
