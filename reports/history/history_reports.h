#pragma once

#include <optional>
#include <string>

#include "harness/model/history.h"

namespace pixbench {

/// Formats the findings for the terminal.
std::string findings_text(const History& history);

/// Formats the findings, and then every series, for the terminal.
std::string history_table(const History& history);

/// Returns the JSON that history.schema.json describes.
std::string history_json(const History& history);

std::string history_markdown(const History& history);

/// Each series is a test, which fails while a finding of it raises the alarm.
std::string history_junit(const History& history);

/// Returns one page that needs no other file and no network. In `commit_url`, `{}` stands for the
/// commit.
std::string history_site(const History& history, const std::optional<std::string>& commit_url);

}  // namespace pixbench
