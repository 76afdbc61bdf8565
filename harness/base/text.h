#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pixbench {

/// Replaces invalid UTF-8 and control characters other than newline and tab, so that a file name or
/// a log cannot send commands to a terminal. It needs GLib, so workers do not call it.
std::string printable(std::string text);

/// Puts spaces before every line.
std::string indented(const std::string& text, int spaces);

/// Returns the parts between separators, without surrounding white space.
std::vector<std::string> split_at(const std::string& text, char separator);

/// Joins and quotes words so that a shell splits them into the same words again.
std::string shell_command(const std::vector<std::string>& words);

/// Returns text such as "1 case" or "3 cases".
std::string counted(std::int64_t count, const std::string& noun);

/// Returns three significant digits, and never an exponent.
std::string three_digits(double value);

/// Returns text such as "1.23 ms".
std::string time_text(double seconds);

/// Returns text such as "12.3 MB".
std::string bytes_text(double bytes);

/// Returns text such as "0", "4.5" or "12.3 million".
std::string count_text(double count);

/// Returns a ratio of times as a change, such as "+5.2%".
std::string change_text(double ratio);

/// Returns the start of a commit's hash. A commit that is named otherwise keeps its name.
std::string short_commit(const std::string& commit);

/// Returns a rough duration, such as "40 s" or "3 min".
std::string duration_text(double seconds);

}  // namespace pixbench
