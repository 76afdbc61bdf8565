#include "harness/engines/gate/gated_case.h"

#include <algorithm>

#include <fmt/format.h>

namespace pixbench {
namespace {

bool lacks_reference(const Side& side) {
  return side.workers->catalog().lacks_reference(side.the_case.algorithm);
}

/// If a build has neither a reference nor this variant, its first variant stands in.
CaseBuffers buffers_of(const Side& side, std::uint64_t seed) {
  const std::string& algorithm = side.the_case.algorithm;
  const std::vector<VariantInfo>& all = side.workers->catalog().variants;
  const auto first = std::find_if(all.begin(), all.end(), [&](const VariantInfo& variant) {
    return variant.algorithm() == algorithm;
  });
  if (first == all.end())
    return {side.the_case, seed, {side.workers->process_for_harness(algorithm)}};
  return {side.the_case, seed,
          side.workers->reference_for(side.variant != nullptr ? *side.variant : *first)};
}

/// Without a reference, the old variant's output is expected even if both are of one build.
const Side& ruling_side(const WorkerComparison& comparison) {
  const bool old_output_rules =
      comparison.base.workers == comparison.candidate.workers && lacks_reference(comparison.base);
  return comparison.base_sets_rules || old_output_rules ? comparison.base : comparison.candidate;
}

Outcome compute_reference(DriverBuffers& buffers) {
  const Outcome allocated = buffers.allocate();
  return allocated.ok() ? buffers.compute_expected(false) : allocated;
}

bool checks_itself(const Side& side) { return side.config.buffer_owner == BufferOwner::worker; }

void refuse_candidate(PairResult& pair, Outcome outcome) {
  pair.candidate = std::move(outcome);
  pair.times.reset();
}

}  // namespace

GatedCase::GatedCase(const WorkerComparison& first, std::uint64_t seed, bool strict)
    : first_(first), seed_(seed), strict_(strict), buffers_(buffers_of(ruling_side(first), seed)) {}

std::int64_t GatedCase::bytes() const {
  return first_.candidate.the_case.plan.bytes() * (candidate_buffers_ ? 5 : 3) +
         (unseen_ ? unseen_->bytes() : 0);
}

CaseBuffers& GatedCase::candidate_buffers() {
  if (!candidate_buffers_) candidate_buffers_.emplace(buffers_of(first_.candidate, seed_));
  return *candidate_buffers_;
}

PairResult GatedCase::run_by_ruling_side(const WorkerComparison& comparison,
                                         std::mt19937_64& random) {
  const auto& [base, candidate] = std::tie(comparison.base, comparison.candidate);
  if (comparison.base_sets_rules && candidate.config.outcome.ok() &&
      !have_same_buffers(base.the_case.plan, candidate.the_case.plan))
    return {.candidate = {Status::wrong, "its inputs or outputs have other shapes"}};
  const UnseenInputSource unseen = [this]() -> const UnseenInputs& {
    return unseen_ ? *unseen_ : unseen_.emplace(buffers_.in_driver());
  };
  return run_worker_pair(base, candidate, buffers_, strict_ ? unseen : nullptr,
                         comparison.verdict.pairs.empty(), random);
}

void GatedCase::compare_references(const WorkerComparison& comparison) {
  reference_changes_.emplace();
  const Case& the_case = first_.candidate.the_case;
  if (!have_same_buffers(first_.base.the_case.plan, the_case.plan)) return;
  Outcome outcome;
  if (checks_itself(comparison.candidate) && !strict_ &&
      the_case.plan.bytes() > DriverBuffers::large_case_bytes)
    outcome = Outcome::skip("the case is too large for the driver to hold");
  if (outcome.ok()) outcome = compute_reference(buffers_.in_driver());
  if (outcome.ok()) outcome = compute_reference(candidate_buffers().in_driver());
  if (outcome.ok()) {
    reference_changes_ = reference_changes(*buffers_.in_driver().workload(),
                                           *candidate_buffers().in_driver().workload(), the_case);
  } else if (!outcome.failed()) {
    reference_notices_ = {fmt::format("The two references were not compared on {}: {}.",
                                      the_case.label(), outcome.reason)};
  }
}

void GatedCase::apply_both_rules(WorkerComparison& comparison, PairResult& pair) {
  const Side& candidate = comparison.candidate;
  // A stand-in has no bearing on the rules, and has just been compared with the base's output.
  if (lacks_reference(candidate)) {
    pair.right_by_own_rules =
        pair.candidate.status == Status::wrong && check_alone(candidate, candidate_buffers()).ok();
    return;
  }
  if (!reference_changes_) compare_references(comparison);
  add_new(comparison.rule_changes, *reference_changes_);
  add_new(comparison.notices, reference_notices_);
  if (candidate_buffers_ && !candidate_buffers_->in_driver().reference_outcome().ok()) {
    pair.unchecked = true;
    return refuse_candidate(pair, candidate_buffers_->in_driver().reference_outcome());
  }
  if (reference_changes_->empty() &&
      check_alike(comparison.base.the_case.plan, candidate.the_case.plan))
    return candidate_buffers_.reset();

  const Outcome by_own_rules = check_alone(candidate, candidate_buffers());
  if (by_own_rules.failed() && pair.candidate.ok())
    return refuse_candidate(pair,
                            {by_own_rules.status, "by its own rules: " + by_own_rules.reason});
  if (pair.candidate.ok() && checks_itself(candidate) && reference_notices_.empty()) {
    // The ranks have checked their bands with the candidate's reference only.
    Side in_driver = candidate;
    in_driver.config.buffer_owner = BufferOwner::driver;
    if (Outcome by_base = check_alone(in_driver, buffers_); by_base.failed())
      refuse_candidate(pair, std::move(by_base));
  }
  if (pair.candidate.ok() && checks_itself(candidate) && !reference_notices_.empty() &&
      is_wider(candidate.the_case.plan.tolerance, comparison.base.the_case.plan.tolerance))
    refuse_candidate(pair, {Status::wrong,
                            "its tolerance is wider than the base's, and only --strict can check a "
                            "job of this size by the base's rules"});
  pair.right_by_own_rules = by_own_rules.ok() && pair.candidate.status == Status::wrong;
}

PairResult GatedCase::run_pair(WorkerComparison& comparison, std::mt19937_64& random) {
  const Side& candidate = comparison.candidate;
  const bool is_first = comparison.verdict.pairs.empty();
  if (is_first) settle_knob_trials(comparison.base, comparison.candidate);
  PairResult pair = run_by_ruling_side(comparison, random);
  // A change of clock speed may be chance. If it recurs, it may be the candidate's own doing, by
  // drawing more power, and so the pair counts.
  if (pair.times && !pair.clock_trouble.empty()) pair = run_by_ruling_side(comparison, random);
  if (pair.times && !pair.clock_trouble.empty())
    add_new(comparison.notices,
            {fmt::format(
                "While {} was timed, {}. Lock the clocks with nvidia-smi for a steadier verdict.",
                comparison.verdict.subject.variant, pair.clock_trouble)});
  if (comparison.base_sets_rules && !buffers_.in_driver().reference_outcome().ok()) {
    // A candidate may mend a reference that fails in the base.
    pair = {buffers_.in_driver().reference_outcome(), check_alone(candidate, candidate_buffers())};
    pair.unchecked = !candidate_buffers().in_driver().reference_outcome().ok();
  } else if (comparison.base_sets_rules &&
             (pair.candidate.ok() ? is_first : pair.candidate.status == Status::wrong)) {
    apply_both_rules(comparison, pair);
  }
  if (strict_ && is_first && pair.candidate.ok() && checks_itself(candidate)) {
    // In the driver's buffers, a rank could read its neighbour's rows without asking for them.
    if (Outcome apart = check_alone(candidate, buffers_); apart.failed())
      refuse_candidate(pair, std::move(apart));
  }

  Result& subject = comparison.verdict.subject;
  subject.input_hash = buffers_.input_hash();
  if (pair.base.ok() && pair.candidate.status == Status::skipped && !pair.unchecked)
    comparison.rule_changes.push_back(
        fmt::format("{} {} the case {}, which it ran in the base.", subject.variant,
                    pair.candidate.declined ? "now declines" : "now skips", subject.case_label));
  if (lacks_reference(ruling_side(comparison)))
    add_new(comparison.notices, {fmt::format("{} has no reference, so the base's output takes its "
                                             "place. A fault that both sides share goes unnoticed.",
                                             subject.algorithm)});
  if (pair.batched)
    add_new(comparison.notices,
            {"Calls under 1 µs are timed in batches on one input, and only the last call of each "
             "batch is checked."});
  return pair;
}

}  // namespace pixbench
