#include "harness/base/json.h"
#include "harness/model/search.h"

namespace pixbench {

PIXBENCH_JSON_ENUM(Fate, fate_names)
PIXBENCH_JSON_STRUCT(Candidate, origin, fate, reason, at_s, compile_s, estimate_s, code_hash,
                     schedule, knobs)
PIXBENCH_JSON_STRUCT(Search, format, complete, started, command, seed, cpu, case_label, like,
                     is_against_own, strategy, budget_s, search_s, start, winner, best_s, start_s,
                     variants, speedup, speedup_interval, candidates)

std::string search_text(const Search& search) {
  Json out = search;
  out["case"] = search.case_label;
  out.erase("case_label");
  return json_text(out) + "\n";
}

Search parse_search(const std::string& text) {
  try {
    const Json in = parse_json(text);
    if (in.at("format") != Search().format)
      throw InputError("its format is " + in["format"].dump() + ", and this pixbench reads 1");
    Search search = in;
    search.case_label = in.at("case");
    if (search.start >= search.candidates.size() || !search.candidates[search.start].estimate_s)
      throw InputError("it has no start");
    return search;
  } catch (const Json::exception& error) {
    throw InputError(error.what());
  }
}

}  // namespace pixbench
