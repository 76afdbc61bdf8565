#include <algorithm>

#include <fmt/format.h>

#include "reports/history/finding_text.h"
#include "reports/history/history_reports.h"
#include "reports/page.h"

namespace pixbench {

std::string history_junit(const History& history) {
  struct Test {
    std::string verdict, sentence, details;
    bool failed = false;
  };
  std::vector<Test> tests(history.series.size());
  for (const FindingGroup& group : history.groups) {
    for (const SeriesFinding& finding : group.findings) {
      Test& test = tests[finding.series];
      const std::string sentence = fmt::format("[{}] {}: {}", group.id, finding_label(finding),
                                               finding_sentence(finding, history));
      if (test.sentence.empty() || (group.raises_alarm() && !test.failed)) {
        test.verdict = finding_kind_names.at(static_cast<std::size_t>(finding.kind));
        test.sentence = sentence;
      } else {
        test.details += sentence + "\n";
      }
      if (!group.raises_alarm()) continue;
      test.failed = true;
      for (const auto& [name, command] : commands_of(finding))
        test.details += fmt::format("{}: {}\n", name, command);
    }
  }
  PageList cases;
  int failures = 0, skips = 0;
  for (std::size_t index = 0; index < tests.size(); ++index) {
    const Series& series = history.series[index];
    Test& test = tests[index];
    const bool skipped = !test.failed && (series.unmeasured || !series.can_tell);
    failures += test.failed ? 1 : 0;
    skips += skipped ? 1 : 0;
    if (test.sentence.empty()) {
      test.verdict = skipped ? "unknown" : "steady";
      test.sentence = skipped ? "There are too few runs to tell." : "No change was found.";
    }
    const Result& subject = series.subject;
    cases.emplace_back(PageObject{
        {"variant", subject.variant},
        {"case", fmt::format("{} on {}", subject.imported() ? subject.variant : subject.case_label,
                             place_text(series))},
        {"verdict", test.verdict},
        {"sentence", test.sentence},
        {"details", test.details},
        {"failed", test.failed},
        {"skipped", skipped}});
  }
  PageList unread;
  for (const std::string& complaint : history.complaints)
    unread.emplace_back(PageObject{{"title", "unread"}, {"text", complaint}});
  return render_page("junit.xml", {{"suite", "pixbench history"},
                                   {"has_announcements", !unread.empty()},
                                   {"announcements", unread},
                                   {"tests", std::to_string(cases.size())},
                                   {"failures", std::to_string(failures)},
                                   {"skips", std::to_string(skips)},
                                   {"seconds", "0"},
                                   {"cases", cases}});
}

}  // namespace pixbench
