#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/cases/selection_flags.h"
#include "harness/measure/scope.h"

namespace pixbench {

/// The selection flags, and those that only the driver has.
class ScopeFlags {
 public:
  void add_all(CLI::App& app);
  void add_for_one_file(CLI::App& app);
  void add_timeout(CLI::App& app);

  /// Throws `InputError`.
  [[nodiscard]] Scope read() const;

 private:
  void add_shared(CLI::App& app);

  SelectionFlags selection_;
  std::vector<std::string> images_;
  std::vector<std::string> workers_;
  bool builtin_ = false;
  std::string python_;
  std::vector<std::string> tunings_;
  std::optional<std::string> bits_;
  std::optional<std::string> timeout_;
};

/// Accepts 0.001 to 1,000,000 seconds. `flag` names the value in the error.
double parse_seconds(const std::string& flag, const std::string& text);

}  // namespace pixbench
