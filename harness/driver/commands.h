#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "harness/cases/selection.h"

namespace pixbench {

/// What a command is to work on.
struct Scope {
  Selection selection;
  /// Empty means those beside the driver.
  std::vector<std::string> workers;
  /// For one run of a variant.
  std::optional<double> timeout_s;
  std::optional<int> bits;
};

struct ListCommand {
  Scope scope;
  bool json = false;
};

struct CheckCommand {
  Scope scope;
  std::optional<std::string> dump;
};

struct RunCommand {
  Scope scope;
  /// Taken in full if given, however slow the variant.
  std::optional<int> samples;
  std::string out = "pixbench-results";
  std::vector<std::string> typed;
};

struct ApplyCommand {
  Scope scope;
  std::string variant;
  std::string out;
};

struct ReportCommand {
  std::vector<std::string> files;
  std::optional<std::string> out;
};

using Command = std::variant<ListCommand, CheckCommand, RunCommand, ApplyCommand, ReportCommand>;

/// Each returns the exit status, or throws `InputError` or `Interrupted`.
int execute(const ListCommand& command);
int execute(const CheckCommand& command);
int execute(const RunCommand& command);
int execute(const ApplyCommand& command);
int execute(const ReportCommand& command);

}  // namespace pixbench
