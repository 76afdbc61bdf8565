#include "harness/base/files.h"
#include "harness/model/bisection.h"
#include "harness/model/gate_file.h"
#include "harness/model/profile_file.h"
#include "harness/model/run_json.h"

namespace pixbench {

PIXBENCH_JSON_STRUCT(NamedCommit, commit, subject)
PIXBENCH_JSON_STRUCT(SkippedCommit, commit, subject, reason)
PIXBENCH_JSON_STRUCT(CaseChange, name, ratio, interval, pairs)
PIXBENCH_JSON_STRUCT(UnresolvedRange, older, newer, change, reason)
PIXBENCH_JSON_STRUCT(Bisection, complete, command, settings, cpu, good, bad, faster, commits,
                     builds, overall, skipped, unresolved, notes)

std::string bisection_text(const Bisection& bisection) {
  Json out = bisection;
  out["format"] = results_format;
  out["culprits"] = list_of(bisection.culprits, [](const Culprit& culprit) {
    Json one{{"commit", culprit.commit},
             {"subject", culprit.subject},
             {"ratio", culprit.cases.front().ratio},
             {"interval", culprit.cases.front().interval},
             {"previous", culprit.previous},
             {"or_skipped", culprit.or_skipped},
             {"cases", culprit.cases}};
    if (culprit.explanation) one["explanation"] = explanation_to_json(*culprit.explanation);
    if (!culprit.unexplained.empty()) one["unexplained"] = culprit.unexplained;
    return one;
  });
  out["tests"] = list_of(bisection.tests, [](const CommitTest& test) {
    Json one = verdict_to_json(test.verdict);
    one.update({{"older", test.older}, {"newer", test.newer}});
    return one;
  });
  return json_text(out, 1) + "\n";
}

Bisection read_bisection(const std::filesystem::path& file) {
  return parse_file(file, read_text_file(file), [](const Json& in) {
    auto bisection = in.get<Bisection>();
    bisection.tests = read_each(in, "tests", "test", [](const Json& test) {
      return CommitTest{test.at("older"), test.at("newer"), verdict_from_json(test)};
    });
    return bisection;
  });
}

}  // namespace pixbench
