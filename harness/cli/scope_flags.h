#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/cli/selection_flags.h"
#include "harness/driver/commands.h"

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
  std::optional<std::string> bits_;
  std::optional<std::string> timeout_;
};

/// From 0.001 to 1,000,000. `flag` names the value in the error.
double parse_seconds(const std::string& flag, const std::string& text);

/// A command's arguments, from its name on.
struct Arguments {
  int count;
  char** values;

  /// The whole command line, as it is recorded.
  [[nodiscard]] std::vector<std::string> typed() const;
};

}  // namespace pixbench
