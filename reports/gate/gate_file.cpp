#include "reports/gate/gate_file.h"

#include "reports/gate/gate_text.h"
#include "reports/run_json.h"

namespace pixbench {

PIXBENCH_JSON_ENUM(Verdict, verdict_names)
PIXBENCH_JSON_STRUCT(PairTimes, ratio, base_s, candidate_s)

namespace {

template <class AnyJudgement, class Visit>
void visit_judgement_fields(AnyJudgement& judgement, Visit visit) {
  visit("base_variant", judgement.base_variant);
  visit("verdict", judgement.verdict);
  visit("reason", judgement.reason);
  visit("threshold", judgement.threshold);
  visit("slowdown_accepted", judgement.slowdown_accepted);
  visit("calibrated", judgement.calibrated);
  visit("ratio", judgement.ratio);
  visit("interval", judgement.interval);
  visit("confidence", judgement.confidence);
  visit("standard_error", judgement.standard_error);
  visit("pair_times", judgement.pairs);
  visit("duration_s", judgement.duration_s);
  visit("rerun", judgement.rerun);
}

Judgement judgement_from_json(const Json& in) {
  Judgement judgement{.subject = subject_from_json(in)};
  require_fields(in, {"verdict"});
  judgement.base_variant = judgement.subject.variant;
  visit_judgement_fields(judgement, field_reader(in));
  const auto& interval = judgement.interval;
  if (judgement.ratio
          ? !is_plausible(*judgement.ratio) || !interval ||
                !std::all_of(interval->begin(), interval->end(), is_plausible)
          : judgement.verdict == Verdict::slower || judgement.verdict == Verdict::faster ||
                judgement.verdict == Verdict::same) {
    throw InputError("it needs a positive ratio and interval");
  }
  if (!is_plausible(judgement.threshold)) throw InputError("its threshold is not positive");
  return judgement;
}

}  // namespace

Json gate_to_json(const Gate& gate) {
  Json out = heading_to_json(gate.heading);
  out["base"] = {{"source", gate.base_source}, {"workers", gate.base_workers}};
  out["fail_on_inconclusive"] = gate.fail_on_inconclusive;
  out["shard"] = gate.shard;
  Json& verdicts = out["verdicts"] = Json::array();
  for (const Judgement& judgement : gate.verdicts) {
    Json& one = verdicts.emplace_back(subject_to_json(judgement.subject));
    visit_judgement_fields(judgement, field_writer(one));
    one["pairs"] = judgement.pairs.size();
    one["sentence"] = sentence(judgement);
  }
  return out;
}

Gate gate_from_json(const Json& in) {
  require_fields(in, {"base"});
  Gate gate{.heading = heading_from_json(in)};
  field_reader(in["base"])("source", gate.base_source);
  field_reader(in["base"])("workers", gate.base_workers);
  field_reader(in)("fail_on_inconclusive", gate.fail_on_inconclusive);
  field_reader(in)("shard", gate.shard);
  gate.verdicts = read_each(in, "verdicts", "verdict", judgement_from_json);
  return gate;
}

}  // namespace pixbench
