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
  /// Adds only the flags that also apply to a command that runs a single case.
  void add_case_axes(CLI::App& app);
  /// Adds the case axes, the filters and all other selection flags.
  void add_all(CLI::App& app);

  /// Returns the parsed selection, and restricts this process to `--cpus`. Throws `InputError`.
  [[nodiscard]] Selection read() const;

 private:
  std::vector<std::string> filters_, excluded_, required_;
  std::vector<std::string> types_, sizes_, settings_, datasets_, threads_, isas_, devices_, ranks_;
  std::vector<std::string> knobs_;
  std::optional<std::string> launcher_, source_folder_;
  std::string preset_ = "quick";
  std::string seed_ = "1";
  std::optional<std::string> cache_;
  std::optional<std::string> cpus_;
};

/// Adds an option that may repeat. It takes one value each time, so a filter that follows is not
/// mistaken for a second value.
CLI::Option* add_repeating(CLI::App& app, const std::string& name, std::vector<std::string>& values,
                           const std::string& value_name, const std::string& help);

/// Records the values that shell completion offers for an option.
CLI::Option* suggest(CLI::Option* option, const std::vector<std::string>& values);

std::vector<std::string> suggestions_of(const CLI::Option& option);

/// As an option's only suggestion, this stands for the names of all algorithms and variants.
inline constexpr const char* variant_suggestion = "<variants>";

/// Returns every flag of the command, with its dashes.
std::vector<std::string> flag_names(const CLI::App& app);

/// Adds `--config` and `--version`.
void add_common_flags(CLI::App& app, std::optional<std::string>& config);

/// Adds the common flags and parses the arguments. Returns false if it printed help or the version.
/// Arguments that start with `foreign_prefix` are left in `app.remaining()`. Throws `InputError`.
bool parse_flags(CLI::App& app, int argc, char** argv, const std::string& foreign_prefix = {});

}  // namespace pixbench
