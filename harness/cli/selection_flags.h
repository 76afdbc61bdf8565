#pragma once

#include <optional>
#include <string>
#include <vector>

#include <CLI/App.hpp>

#include "harness/cases/selection.h"

namespace pixbench {

/// The flags that pick variants and cases, which the driver's commands and the workers share.
class SelectionFlags {
 public:
  /// The axes that mean something for a single case.
  void add_case_axes(CLI::App& app);
  /// Those, the filters, and the rest.
  void add_all(CLI::App& app);

  /// Also narrows the affinity mask to `--cpus`. Throws `InputError`.
  [[nodiscard]] Selection read() const;

 private:
  std::vector<std::string> filters_, excluded_, required_;
  std::vector<std::string> types_, sizes_, settings_, datasets_, threads_, isas_, devices_, ranks_;
  std::optional<std::string> launcher_, source_folder_;
  std::string preset_ = "quick";
  std::string seed_ = "1";
  std::optional<std::string> cache_;
  std::optional<std::string> cpus_;
};

/// An option that may repeat. It takes one value each time, and so never swallows a filter.
CLI::Option* add_repeating(CLI::App& app, const std::string& name, std::vector<std::string>& values,
                           const std::string& value_name, const std::string& help);

/// Adds `--config` and `--version`, and parses. False if it printed help or the version instead.
/// Arguments that start with `foreign_prefix` are left in `app.remaining()`. Throws `InputError`.
bool parse_flags(CLI::App& app, int argc, char** argv, const std::string& foreign_prefix = {});

}  // namespace pixbench
