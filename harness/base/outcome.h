#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>

namespace pixbench {

enum class Status { ok, wrong, crashed, timeout, skipped };

inline constexpr std::array<std::string_view, 5> status_names{"ok", "wrong", "crashed", "timeout",
                                                              "skipped"};

constexpr std::string_view status_name(Status status) {
  return status_names.at(static_cast<std::size_t>(status));
}

/// How one step, or one whole result, ended.
struct Outcome {
  Status status = Status::ok;
  std::string reason;
  /// True for a skip that the variant chose, and false for one that the machine forced.
  bool declined = false;

  [[nodiscard]] bool ok() const { return status == Status::ok; }
  [[nodiscard]] bool failed() const { return status != Status::ok && status != Status::skipped; }

  static Outcome decline(std::string why) { return {Status::skipped, std::move(why), true}; }
  static Outcome skip(std::string why) { return {Status::skipped, std::move(why)}; }
};

/// Returns `declined` for a decline, and otherwise the name of the status.
inline std::string outcome_word(const Outcome& outcome) {
  return outcome.declined ? "declined" : std::string(status_name(outcome.status));
}

}  // namespace pixbench
