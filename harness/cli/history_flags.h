#pragma once

#include <optional>
#include <string>

#include <CLI/App.hpp>

#include "harness/engines/history/history_engine.h"

namespace pixbench {

/// The flags of the commands that read a history store.
struct HistoryFlags {
  void add_store(CLI::App& app, const std::string& help = "The history store (required)");
  void add_variant_filters(CLI::App& app);
  void add_machine_and_branch(CLI::App& app);
  /// Adds those two, `--since` and `--build`.
  void add_view(CLI::App& app);

  /// Throws `InputError` if there is no `--store`.
  void require_store(const CLI::App& app) const;

  /// Reads the store, and warns of each file that was left out.
  [[nodiscard]] History open() const;

  std::optional<std::string> store;
  HistoryOptions options;
};

}  // namespace pixbench
