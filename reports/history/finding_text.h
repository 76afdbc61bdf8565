// The sentences that every report of a history shares.

#pragma once

#include <string>
#include <vector>

#include "harness/model/history.h"

namespace pixbench {

/// Returns the machine's CPU, cores and GPUs, after its name if it has one.
std::string machine_text(const Machine& machine);

/// Returns the machine and the branch.
std::string place_text(const Series& series);

/// Returns the commit, or the time of the run if there is none.
std::string entry_text(const HistoryEntry& entry);

/// Returns the heading of the section that a group goes in.
std::string section_of(const FindingGroup& group);

/// Returns text such as "3 series slower at 0123456789".
std::string group_title(const FindingGroup& group, const History& history);

/// Returns the change, or the status of a failure.
std::string finding_label(const SeriesFinding& finding);

/// Returns the evidence, and what became of the finding.
std::string finding_sentence(const SeriesFinding& finding, const History& history);

/// Returns the names and texts of the commands that look into a finding.
std::vector<std::pair<std::string, std::string>> commands_of(const SeriesFinding& finding);

/// Says what raises the alarm, or else how much could be told.
std::string history_headline(const History& history);

/// Says how many series have too few runs, or is empty.
std::string too_few_runs_text(const History& history);

bool raises_alarm(const History& history);

inline constexpr const char* acknowledging_hint =
    "pixbench history acknowledge ID --reason TEXT --store DIR";

}  // namespace pixbench
