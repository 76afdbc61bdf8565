#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "harness/cases/selection.h"
#include "reports/history/provenance.h"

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

/// Where results are to be kept, and what takes the place of their own word on their source.
struct StoreOrder {
  std::optional<std::string> store;
  Provenance provenance;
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
  bool resume = false;
  StoreOrder keep;
  std::vector<std::string> typed;
};

struct Threshold {
  std::string filter;
  /// 0.02 for 2%.
  double share = 0;
};

struct Shard {
  /// From 1.
  std::int64_t number = 1;
  std::int64_t count = 1;

  /// Whether the case of that index, from 0, falls to this shard.
  [[nodiscard]] bool takes(std::int64_t index) const { return index % count == number - 1; }
};

struct GateCommand {
  /// Its workers are the candidate's.
  Scope scope;
  /// Empty means the candidate's workers, which is only for `pairs`.
  std::vector<std::string> base;
  /// The base and the candidate are then one Google Benchmark executable each.
  bool gbench = false;
  std::optional<double> min_time_s;
  /// The old and the new variant.
  std::vector<std::pair<std::string, std::string>> pairs;
  /// The last that matches a variant applies.
  std::vector<Threshold> thresholds;
  std::vector<std::string> accepted;
  /// Filters that may match nothing.
  std::vector<std::string> accepted_if_present;
  std::optional<double> budget_s;
  Shard shard;
  bool fail_on_inconclusive = false;
  std::optional<std::string> rerun_as;
  std::string out = "pixbench-gate";
  StoreOrder keep;
  std::vector<std::string> typed;
};

struct TuneCommand {
  /// Its one filter names the algorithm, or the variant whose generator holds it.
  Scope scope;
  double budget_s = 600;
  std::optional<std::int64_t> candidates;
  std::vector<std::string> from;
  std::string strategy = "genetic";
  std::optional<double> compile_timeout_s;
  std::int64_t compile_memory_bytes = 4'000'000'000;
  std::string out = "pixbench-tune";
  bool resume = false;
  std::optional<std::string> print;
  std::vector<std::string> typed;
};

struct ApplyCommand {
  Scope scope;
  std::string variant;
  std::string out;
};

struct CompareCommand {
  /// Each is [LABEL=]FILE.
  std::vector<std::string> files;
  bool json = false;
  bool csv = false;
  std::optional<std::string> out;
};

struct HistoryAddCommand {
  std::vector<std::string> files;
  StoreOrder order;
};

struct HistoryShowCommand {
  std::string store;
  bool json = false;
};

struct ReportCommand {
  /// Either these or the store.
  std::vector<std::string> files;
  std::optional<std::string> store;
  std::optional<std::string> commit_url;
  std::optional<std::string> out;
};

using Command =
    std::variant<ListCommand, CheckCommand, RunCommand, GateCommand, TuneCommand, ApplyCommand,
                 CompareCommand, HistoryAddCommand, HistoryShowCommand, ReportCommand>;

/// Each returns the exit status, or throws `InputError` or `Interrupted`.
int execute(const ListCommand& command);
int execute(const CheckCommand& command);
int execute(const RunCommand& command);
int execute(const GateCommand& command);
int execute(const TuneCommand& command);
int execute(const ApplyCommand& command);
int execute(const CompareCommand& command);
int execute(const HistoryAddCommand& command);
int execute(const HistoryShowCommand& command);
int execute(const ReportCommand& command);

}  // namespace pixbench
