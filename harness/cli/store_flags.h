// The flags and messages of the commands that use a history store.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include <CLI/App.hpp>

#include "harness/model/history.h"
#include "harness/model/provenance.h"

namespace pixbench {

/// The history store, and the commit to record instead of the worker's own.
struct StoreOptions {
  std::optional<std::string> store;
  Provenance provenance;
};

void add_store_flags(CLI::App& app, StoreOptions& options);

/// Validates the parsed flags, and normalises the commit's time. Throws `InputError`.
void check_store_flags(StoreOptions& options);

/// Adds files to the store, and says so on standard error.
void keep_in_store(const std::vector<std::string>& files, const StoreOptions& options);

/// Reads a store, and warns of each file that could not be read.
History open_history(const std::string& store);

}  // namespace pixbench
