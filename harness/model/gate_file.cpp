#include "harness/model/gate_file.h"

#include <algorithm>

#include "harness/model/profile_file.h"
#include "harness/model/run_json.h"
#include "harness/model/traffic_json.h"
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

}  // namespace

Json verdict_to_json(const Verdict& verdict) {
  Json out = subject_to_json(verdict.subject);
  visit_verdict_fields(verdict, [&](const char* name, const auto& member) { out[name] = member; });
  out["pairs"] = verdict.pairs.size();
  out["sentence"] = sentence(verdict);
  if (verdict.explanation) out["explanation"] = explanation_to_json(*verdict.explanation);
  if (verdict.counts)
    out["counts"] = {{"base", verdict.counts->front()}, {"candidate", verdict.counts->back()}};
  if (!verdict.unexplained.empty()) out["unexplained"] = verdict.unexplained;
  return out;
}

Verdict verdict_from_json(const Json& in) {
  Verdict verdict{.subject = subject_from_json(in)};
  require_fields(in, {"verdict"});
  verdict.base_variant = verdict.subject.variant;
  visit_verdict_fields(verdict,
                       [&](const char* name, auto& member) { read_field(in, name, member); });
  if (in.contains("counts"))
    verdict.counts = {in["counts"].at("base").get<TrafficCounts>(),
                      in["counts"].at("candidate").get<TrafficCounts>()};
  const auto& interval = verdict.interval;
  if (verdict.ratio ? !is_plausible(*verdict.ratio) || !interval ||
                          !std::all_of(interval->begin(), interval->end(), is_plausible)
                    : verdict.kind == VerdictKind::slower || verdict.kind == VerdictKind::faster ||
                          (verdict.kind == VerdictKind::same && !verdict.counts)) {
    throw InputError("it needs a positive ratio and interval");
  }
  if (!is_plausible(verdict.threshold)) throw InputError("its threshold is not positive");
  if (in.contains("explanation")) verdict.explanation = explanation_from_json(in["explanation"]);
  read_field(in, "unexplained", verdict.unexplained);
  return verdict;
}

Json gate_to_json(const Gate& gate) {
  Json out = metadata_to_json(gate.metadata);
  out["base"] = {{"source", gate.base_source}, {"workers", gate.base_workers}};
  out["fail_on_inconclusive"] = gate.fail_on_inconclusive;
  if (gate.build) out["build"] = *gate.build;
  out["shard"] = gate.shard;
  out["strict"] = gate.strict;
  if (gate.traffic) out["traffic"] = true;
  out["rule_changes"] = gate.rule_changes;
  out["notices"] = gate.notices;
  out["verdicts"] = list_of(gate.verdicts, verdict_to_json);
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
  read_field(in, "traffic", gate.traffic);
  read_field(in, "rule_changes", gate.rule_changes);
  read_field(in, "notices", gate.notices);
  gate.verdicts = read_each(in, "verdicts", "verdict", verdict_from_json);
  return gate;
}

}  // namespace pixbench
