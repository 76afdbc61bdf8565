#include "harness/model/gate_file.h"

#include <algorithm>

#include "harness/model/run_json.h"
#include "harness/model/verdict_sentence.h"

namespace pixbench {

PIXBENCH_JSON_ENUM(VerdictKind, verdict_names)
PIXBENCH_JSON_STRUCT(PairTimes, ratio, base_s, candidate_s)
PIXBENCH_JSON_STRUCT(BuildRecipe, command, paths)

namespace {

template <class AnyVerdict, class Visit>
void visit_verdict_fields(AnyVerdict& verdict, Visit visit) {
  visit("base_variant", verdict.base_variant);
  visit("verdict", verdict.kind);
  visit("reason", verdict.reason);
  visit("threshold", verdict.threshold);
  visit("slowdown_accepted", verdict.slowdown_accepted);
  visit("candidate_knobs", verdict.candidate_knobs);
  visit("calibrated", verdict.calibrated);
  visit("timing_method", verdict.timing_method);
  visit("ratio", verdict.ratio);
  visit("interval", verdict.interval);
  visit("confidence", verdict.confidence);
  visit("standard_error", verdict.standard_error);
  visit("pair_times", verdict.pairs);
  visit("duration_s", verdict.duration_s);
  visit("rerun", verdict.rerun);
}

Verdict verdict_from_json(const Json& in) {
  Verdict verdict{.subject = subject_from_json(in)};
  require_fields(in, {"verdict"});
  verdict.base_variant = verdict.subject.variant;
  visit_verdict_fields(verdict,
                       [&](const char* name, auto& member) { read_field(in, name, member); });
  const auto& interval = verdict.interval;
  if (verdict.ratio ? !is_plausible(*verdict.ratio) || !interval ||
                          !std::all_of(interval->begin(), interval->end(), is_plausible)
                    : verdict.kind == VerdictKind::slower || verdict.kind == VerdictKind::faster ||
                          verdict.kind == VerdictKind::same) {
    throw InputError("it needs a positive ratio and interval");
  }
  if (!is_plausible(verdict.threshold)) throw InputError("its threshold is not positive");
  return verdict;
}

}  // namespace

Json gate_to_json(const Gate& gate) {
  Json out = metadata_to_json(gate.metadata);
  out["base"] = {{"source", gate.base_source}, {"workers", gate.base_workers}};
  out["fail_on_inconclusive"] = gate.fail_on_inconclusive;
  if (gate.build) out["build"] = *gate.build;
  out["shard"] = gate.shard;
  out["strict"] = gate.strict;
  out["rule_changes"] = gate.rule_changes;
  out["notices"] = gate.notices;
  Json& verdicts = out["verdicts"] = Json::array();
  for (const Verdict& verdict : gate.verdicts) {
    Json& one = verdicts.emplace_back(subject_to_json(verdict.subject));
    visit_verdict_fields(verdict,
                         [&](const char* name, const auto& member) { one[name] = member; });
    one["pairs"] = verdict.pairs.size();
    one["sentence"] = sentence(verdict);
  }
  return out;
}

Gate gate_from_json(const Json& in) {
  require_fields(in, {"base"});
  Gate gate{.metadata = metadata_from_json(in)};
  read_field(in["base"], "source", gate.base_source);
  read_field(in["base"], "workers", gate.base_workers);
  read_field(in, "fail_on_inconclusive", gate.fail_on_inconclusive);
  read_field(in, "build", gate.build);
  read_field(in, "shard", gate.shard);
  read_field(in, "strict", gate.strict);
  read_field(in, "rule_changes", gate.rule_changes);
  read_field(in, "notices", gate.notices);
  gate.verdicts = read_each(in, "verdicts", "verdict", verdict_from_json);
  return gate;
}

}  // namespace pixbench
