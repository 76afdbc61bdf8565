#pragma once

// All formats of a gate's report share this wording of its verdicts.

#include <functional>
#include <string>
#include <vector>

#include "harness/model/verdict_sentence.h"

namespace pixbench {

/// Returns the reason without its first line. The rest may be a worker's log, for example.
std::string details(const Verdict& verdict);

struct Headline {
  std::string text;
  /// This is the banner's CSS class: `good`, `bad` or `doubt`.
  std::string tone;
};
Headline headline(const Gate& gate);

/// What a reader must know before the verdicts. Every format shows these first.
struct Announcement {
  std::string title;
  std::string text;
};
std::vector<Announcement> announcements(const Gate& gate);

/// Returns text such as "1 slower, 15 same".
std::string verdict_counts(const Gate& gate);

/// Sorts the verdicts by kind, and then by descending ratio.
std::vector<const Verdict*> worst_first(const Gate& gate);

/// Formats the gate for the terminal.
std::string gate_table(const Gate& gate);

}  // namespace pixbench
