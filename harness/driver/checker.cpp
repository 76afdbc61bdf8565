#include "harness/driver/checker.h"

#include <algorithm>

namespace pixbench {
namespace {

// Past this, copying a case to its second anchor takes long, and idle workers hold much memory.
constexpr std::int64_t large_case_bytes = 256 << 20;

void count(CheckRecord& record, const Case& the_case, const Entry& entry, const Checked& checked) {
  const Outcome& outcome = checked.outcome;
  if (outcome.failed()) {
    record.failure = {the_case, entry, outcome};
  } else if (outcome.ok()) {
    ++record.passed;
    record.max_error = std::max(record.max_error, checked.max_error);
    if (!entry.isa.empty() &&
        std::find(record.isas.begin(), record.isas.end(), entry.isa) == record.isas.end()) {
      record.isas.push_back(entry.isa);
    }
  } else if (outcome.declined) {
    if (record.declined++ == 0) record.decline_reason = outcome.reason;
  } else if (record.skipped++ == 0) {
    record.skip_reason = outcome.reason;
  }
}

}  // namespace

Checker::Checker(const Fleet& fleet, const std::string& algorithm, std::uint64_t seed)
    : fleet_(fleet), seed_(seed), reference_(fleet.process_for_harness(algorithm)) {
  for (const VariantInfo* variant : fleet.variants_of(algorithm)) {
    records_.push_back({variant});
    processes_[variant->name] = fleet.process_for(*variant);
  }
}

Checked Checker::attempt(Arena& arena, const VariantInfo& variant, const Entry& entry) {
  WorkerProcess& process = *processes_.at(variant.name);
  if (arena.has_expected()) arena.workload().anchor_at(Anchor::start);
  if (Outcome admitted = arena.admit(process, variant, entry); !admitted.ok()) return {admitted};
  if (entry.makes_own_rows) return arena.check(process, {.op = "run"}, entry);
  Workload& workload = arena.workload();
  Checked checked = ask_and_verify(process, {.op = "run"}, workload, entry.arrangement);
  if (checked.outcome.ok() && workload.bytes() <= large_case_bytes) {
    workload.anchor_at(Anchor::end);
    checked.outcome = bind_buffers(process, workload, entry.arrangement);
    if (checked.outcome.ok())
      checked = ask_and_verify(process, {.op = "run"}, workload, entry.arrangement);
  }
  if (workload.bytes() > large_case_bytes) {
    process.end();
    reference_->end();
  }
  // A pool that spins after its last task would take a core from the next variant.
  process.pause();
  return checked;
}

void Checker::check(const Case& the_case) {
  Arena arena(the_case, seed_, *reference_);
  for (CheckRecord& record : records_) {
    if (record.variant->distributed != the_case.ranks.has_value()) continue;
    std::vector<Case> on_each_isa;
    for (const std::string& isa :
         the_case.isa ? std::vector<std::string>{} : record.variant->runnable_isas()) {
      on_each_isa.emplace_back(the_case).isa = isa;
    }
    if (on_each_isa.empty()) on_each_isa.push_back(the_case);
    for (const Case& one : on_each_isa) {
      if (record.failure) break;
      const Entry entry = enter(*record.variant, one, Purpose::checking);
      count(record, one, entry, attempt(arena, *record.variant, entry));
    }
  }
}

void Checker::shrink(CheckRecord& record) {
  CheckFailure& failure = *record.failure;
  // Each further hang would cost a whole timeout, and each crash of a job a new launch.
  if (failure.outcome.status == Status::timeout ||
      (failure.entry.ranks && failure.outcome.status == Status::crashed) ||
      failure.the_case.plan.bytes() > large_case_bytes)
    return;
  const auto still_fails = [&](std::int64_t Shape::*side, std::int64_t length) {
    Case smaller = failure.the_case;
    smaller.shape.*side = length;
    try {
      smaller.plan = plan_case(*reference_, smaller);
    } catch (const std::runtime_error&) {
      return false;
    }
    Arena arena(smaller, seed_, *reference_);
    const Outcome outcome = attempt(arena, *record.variant, failure.entry).outcome;
    if (outcome.status != failure.outcome.status) return false;
    failure = {smaller, failure.entry, outcome};
    return true;
  };
  for (const auto side : {&Shape::width, &Shape::height}) {
    for (std::int64_t passing = 0; failure.the_case.shape.*side - passing > 1;) {
      const std::int64_t middle = passing == 0 ? 1 : (passing + failure.the_case.shape.*side) / 2;
      if (!still_fails(side, middle)) passing = middle;
    }
  }
}

void Checker::dump(const CheckRecord& record, const std::string& folder) {
  Arena arena(record.failure->the_case, seed_, *reference_);
  // The images are the driver's to write, so it holds them even for a job.
  Entry entry = record.failure->entry;
  entry.makes_own_rows = false;
  attempt(arena, *record.variant, entry);
  if (arena.has_expected()) arena.workload().dump(folder, record.failure->entry.arrangement);
}

}  // namespace pixbench
