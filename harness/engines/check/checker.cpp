#include "harness/engines/check/checker.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <stdexcept>

#include <fmt/format.h>

#include "harness/cases/knobs.h"
#include "harness/measure/replay.h"
#include "harness/protocol/client.h"

namespace pixbench {
namespace {

bool is_large(const Case& the_case) {
  return the_case.plan.bytes() > DriverBuffers::large_case_bytes;
}

void count_outcome(VariantCheck& findings, const VariantRunner& runner) {
  const Outcome& outcome = runner.outcome();
  const std::string& isa = runner.config().execution.isa;
  if (outcome.ok()) {
    ++findings.passed;
    findings.deviation.add(runner.deviation());
    if (!isa.empty() && std::count(findings.isas.begin(), findings.isas.end(), isa) == 0)
      findings.isas.push_back(isa);
  } else if (outcome.declined) {
    if (findings.declined++ == 0) findings.decline_reason = outcome.reason;
  } else if (!outcome.failed() && findings.skipped++ == 0) {
    findings.skip_reason = outcome.reason;
  }
}

std::vector<Case> on_each_isa(const VariantInfo& variant, const Case& the_case) {
  std::vector<Case> cases;
  if (!the_case.isa) {
    for (const std::string& isa : variant.runnable_isas()) cases.emplace_back(the_case).isa = isa;
  }
  if (cases.empty()) cases.push_back(the_case);
  return cases;
}

/// Returns the case itself, and the case with each value of each knob that it leaves open. All
/// combinations would be too many, so each case gets one, and successive cases get different ones.
std::vector<Case> with_each_knob_value(const VariantInfo& variant, const Case& the_case,
                                       std::size_t& next_combination) {
  std::vector<Case> cases{the_case};
  if (is_large(the_case)) return cases;
  std::vector<Knob> open = variant.knobs;
  std::erase_if(open, [&](const Knob& knob) { return the_case.knobs.contains(knob.name); });
  for (const Knob& knob : open) {
    for (const std::string& value : knob.values)
      cases.emplace_back(the_case).knobs[knob.name] = value;
  }
  if (open.size() > 1)
    cases.emplace_back(the_case).knobs.merge(nth_combination(open, next_combination++));
  return cases;
}

}  // namespace

Checker::Checker(const ResolvedSelection& selected, const std::string& algorithm,
                 Progress& progress)
    : selected_(selected), progress_(progress) {
  const bool unchecked = selected.catalog().lacks_reference(algorithm);
  for (const VariantInfo* variant : selected.variants_of(algorithm)) {
    const Reference reference = variants_.empty() || unchecked ? selected.reference_for(*variant)
                                                               : variants_.front().reference;
    variants_.push_back({variant,
                         selected.process_for(*variant),
                         reference,
                         {.variant = variant->name, .unchecked = unchecked}});
  }
}

CaseBuffers Checker::buffers_for(const CheckedVariant& variant, const Case& the_case) const {
  return {the_case, selected_.scope().selection.seed, variant.reference};
}

VariantRunner Checker::attempt(const CheckedVariant& variant, const Case& the_case,
                               const RunConfig& config, CaseBuffers& buffers) {
  VariantRunner runner(variant.process, variant.info->name, the_case, config, buffers);
  runner.start();
  runner.check_at_other_end();
  if (is_large(the_case)) {
    variant.process->end();
    variant.reference.worker->end();
  } else if (config.outcome.ok() && config.execution.device() != nullptr &&
             !runner.outcome().failed()) {
    // A padded case may take most of a GPU's memory, which the next variant needs too.
    variant.process->ask(ReleaseRequest{}, {});
    variant.process->pause();
  }
  return runner;
}

void Checker::check_one(CheckedVariant& variant, const Case& the_case, CaseBuffers& buffers,
                        KnobValues& trial_choices) {
  if (variant.failure) return;
  RunConfig config =
      configure_run(*variant.info, the_case, selected_.scope().selection, Purpose::checking);
  config.execution.trial_choices = trial_choices;
  const VariantRunner runner = attempt(variant, the_case, config, buffers);
  trial_choices.insert(runner.trial_choices().begin(), runner.trial_choices().end());
  count_outcome(variant.findings, runner);
  if (!runner.outcome().failed()) return;
  variant.failure = {the_case, config, runner.outcome()};
  progress_.status(fmt::format("{} failed ({}) on {}", variant.info->name,
                               status_name(runner.outcome().status), the_case.label()));
}

void Checker::check(const Case& the_case) {
  std::optional<CaseBuffers> buffers;
  for (CheckedVariant& variant : variants_) {
    if (!applies_to(*variant.info, the_case)) continue;
    if (!buffers || variant.findings.unchecked)
      buffers.emplace(the_case, selected_.scope().selection.seed, variant.reference);
    // Trials take far longer than a check, so each runs once for a case and instruction set.
    std::map<std::optional<std::string>, KnobValues> trial_choices;
    for (const Case& tuned :
         with_each_knob_value(*variant.info, the_case, variant.next_combination)) {
      for (const Case& one : on_each_isa(*variant.info, tuned))
        check_one(variant, one, *buffers, trial_choices[one.isa]);
    }
  }
}

void Checker::shrink(CheckedVariant& variant) {
  Failure& failure = *variant.failure;
  // Each further hang would cost a whole timeout, and each further crash may cost a slow restart.
  if (failure.outcome.status == Status::timeout || is_large(failure.the_case) ||
      (failure.outcome.status == Status::crashed && failure.config.restarts_slowly))
    return;
  const auto still_fails = [&](std::int64_t Shape::*side, std::int64_t length) {
    Case smaller = failure.the_case;
    smaller.shape.*side = length;
    try {
      smaller.plan = plan_case(*variant.reference.worker, smaller);
    } catch (const std::runtime_error&) {
      return false;
    }
    CaseBuffers buffers = buffers_for(variant, smaller);
    const Outcome outcome = attempt(variant, smaller, failure.config, buffers).outcome();
    if (outcome.status != failure.outcome.status) return false;
    failure.the_case = smaller;
    failure.outcome = outcome;
    return true;
  };
  for (const auto side : {&Shape::width, &Shape::height}) {
    for (std::int64_t passing = 0; failure.the_case.shape.*side - passing > 1;) {
      const std::int64_t middle = passing == 0 ? 1 : (passing + failure.the_case.shape.*side) / 2;
      if (!still_fails(side, middle)) passing = middle;
    }
  }
}

void Checker::dump(const CheckedVariant& variant, const std::string& folder) {
  const Failure& failure = *variant.failure;
  CaseBuffers buffers = buffers_for(variant, failure.the_case);
  // The driver writes the images, so it must own them.
  RunConfig config = failure.config;
  config.buffer_owner = BufferOwner::driver;
  attempt(variant, failure.the_case, config, buffers);
  if (buffers.in_driver().has_expected())
    buffers.in_driver().workload()->dump(folder, config.arrangement);
}

std::vector<VariantCheck> Checker::finish(const std::optional<std::string>& dump_folder) {
  const Scope& scope = selected_.scope();
  std::vector<VariantCheck> all;
  for (CheckedVariant& variant : variants_) {
    VariantCheck& findings = all.emplace_back(variant.findings);
    findings.breaks_requirement =
        findings.skipped > 0 &&
        breaks_requirement(scope.selection, findings.variant, Outcome::skip({}));
    if (!variant.failure) continue;

    const bool may_shrink = scope.selection.sizes.empty();
    if (may_shrink) shrink(variant);
    const auto& [the_case, config, outcome] = *variant.failure;
    findings.failure = {outcome, the_case.label(), the_case.size_text(), may_shrink,
                        replay_command("check", scope, *variant.info, the_case, config.execution)};
    if (dump_folder && outcome.status == Status::wrong) {
      findings.failure->images = std::filesystem::path(*dump_folder) / findings.variant;
      dump(variant, findings.failure->images);
    }
  }
  return all;
}

}  // namespace pixbench
