#include <fmt/format.h>

#include "harness/base/text.h"
#include "reports/gate/gate_reports.h"
#include "reports/gate/gate_text.h"
#include "reports/page.h"
#include "reports/profile/explanation_text.h"

namespace pixbench {

std::string gate_junit(const Gate& gate) {
  PageList cases;
  int failures = 0;
  int skips = 0;
  for (const Verdict& each : gate.verdicts) {
    const bool failed = gate.is_stopped_by(each);
    const bool skipped =
        !failed &&
        (each.kind == VerdictKind::skipped || each.kind == VerdictKind::removed ||
         each.kind == VerdictKind::inconclusive || each.kind == VerdictKind::base_failed);
    failures += failed ? 1 : 0;
    skips += skipped ? 1 : 0;
    cases.emplace_back(PageObject{
        {"variant", each.subject.variant},
        {"case", each.subject.imported() ? each.subject.variant : each.subject.case_label},
        {"verdict", verdict_name(each.kind)},
        {"sentence", sentence(each)},
        {"details", details(each)},
        {"explanation", text_list(explanation_lines(each.explanation, each.unexplained))},
        {"rerun", each.rerun},
        {"failed", failed},
        {"skipped", skipped}});
  }
  PageList announced;
  for (const auto& [title, text] : announcements(gate))
    announced.emplace_back(PageObject{{"title", title}, {"text", text}});
  return render_page("junit.xml", {{"suite", "pixbench gate"},
                                   {"has_announcements", !announced.empty()},
                                   {"announcements", announced},
                                   {"tests", std::to_string(cases.size())},
                                   {"failures", std::to_string(failures)},
                                   {"skips", std::to_string(skips)},
                                   {"seconds", fmt::format("{:.3f}", gate.metadata.duration_s)},
                                   {"cases", cases}});
}

}  // namespace pixbench
