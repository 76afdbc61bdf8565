#include "harness/model/profile_file.h"

#include "harness/model/run_json.h"

namespace pixbench {

PIXBENCH_JSON_ENUM(SamplerKind, sampler_names)
PIXBENCH_JSON_STRUCT(CallNode, depth, name, seconds, base_s)
PIXBENCH_JSON_STRUCT(FunctionTime, name, file, seconds, with_callees_s)
PIXBENCH_JSON_STRUCT(LineTime, file, line, function, seconds)
PIXBENCH_JSON_STRUCT(FuncTime, name, seconds, peak_heap_bytes)
PIXBENCH_JSON_STRUCT(ResourceUse, scratch_bytes, page_faults, counters)
PIXBENCH_JSON_STRUCT(Profile, total_s, unprofiled_s, calls, samples, functions, lines, funcs,
                     call_tree, thread_busy, resources, notes)
PIXBENCH_JSON_STRUCT(FunctionChange, name, base_s, candidate_s, growth_interval_s, line, within,
                     same_instructions)
PIXBENCH_JSON_STRUCT(SideDifference, what, base, candidate)
PIXBENCH_JSON_STRUCT(Explanation, sampler, pairs, base_s, candidate_s, confidence, functions,
                     shrunk, layout, differences, call_tree, notes, duration_s)

Json profile_run_to_json(const ProfileRun& run) {
  Json out = metadata_to_json(run.metadata);
  out["sampler"] = run.sampler;
  out["profiles"] = list_of(run.profiles, [](const Profile& profile) {
    const Outcome& outcome = profile.subject.outcome;
    Json one = subject_to_json(profile.subject);
    one["status"] = outcome.status;
    one.update(outcome.ok() ? Json(profile) : Json{{"reason", outcome.reason}});
    if (outcome.ok()) {
      for (Json& node : one["call_tree"]) node.erase("base_s");
    }
    return one;
  });
  return out;
}

Json explanation_to_json(const Explanation& explanation) { return explanation; }

Explanation explanation_from_json(const Json& in) {
  auto explanation = in.get<Explanation>();
  if (!is_plausible_time(explanation.base_s) || !is_plausible_time(explanation.candidate_s))
    throw InputError("its explanation needs positive times");
  int deepest = 0;
  for (const CallNode& node : explanation.call_tree) {
    if (node.depth < 0 || node.depth > deepest)
      throw InputError("its explanation has a call tree with a node that has no caller");
    deepest = node.depth + 1;
  }
  return explanation;
}

}  // namespace pixbench
