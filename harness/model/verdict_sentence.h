// A verdict in words. The sentence is stored in `gate.json`, and every report repeats it.

#pragma once

#include <functional>
#include <string>

#include "harness/model/gate.h"

namespace pixbench {

/// Escapes text from users or workers, for a format in which it could otherwise be read as markup.
using Quote = std::function<std::string(const std::string&)>;

/// Says what changed, by how much, and how sure that is. It includes the first line of the reason.
std::string sentence(const Verdict& verdict, const Quote& quote = std::identity());

/// Returns text such as "+1.0% to +2.5%", or nothing if there is no interval.
std::string interval_text(const Verdict& verdict);

/// Returns " (unchecked)", " (uncalibrated)" or nothing.
std::string caveat(const Verdict& verdict);

}  // namespace pixbench
