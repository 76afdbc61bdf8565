#pragma once

// How every form of a gate's report words its verdicts.

#include <functional>
#include <string>
#include <vector>

#include "reports/gate/gate.h"

namespace pixbench {

/// Marks text that came from users or workers, in a format where it could otherwise be markup.
using Quote = std::function<std::string(const std::string&)>;

/// What changed, by how much, and how sure that is. Of the reason it holds the first line.
std::string sentence(const Judgement& judgement, const Quote& quote = std::identity());

/// The reason's further lines, such as a worker's log.
std::string details(const Judgement& judgement);

/// As "+1.0% to +2.5%", or empty.
std::string interval_text(const Judgement& judgement);

struct Headline {
  std::string text;
  /// `good`, `bad` or `doubt`.
  std::string mood;
};
Headline headline(const Gate& gate);

/// As "1 slower, 15 same".
std::string verdict_counts(const Gate& gate);

/// As "commit 0123456789 with uncommitted changes".
std::string side_text(const Source& source, const std::map<std::string, Build>& workers);

/// As " (unchecked)", or empty.
std::string caveat(const Judgement& judgement);

/// By verdict, and then by ratio.
std::vector<const Judgement*> worst_first(const Gate& gate);

/// For the terminal.
std::string gate_table(const Gate& gate);

}  // namespace pixbench
