// The flags and messages of the commands that add to a history store.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include <CLI/App.hpp>

#include "harness/model/record.h"
#include "harness/model/store/provenance.h"

namespace pixbench {

/// The history store, and the commit to record instead of the worker's own.
struct StoreOptions {
  std::optional<std::string> store;
  Provenance provenance;
};

void add_store_flags(CLI::App& app, StoreOptions& options);

/// Validates the parsed flags, and drops with a note those that name nothing. Throws `InputError`.
void check_store_flags(StoreOptions& options);

/// Adds files to the store, and says so on standard error.
void keep_in_store(const std::vector<std::string>& files, const StoreOptions& options);

void keep_in_store(const Record& record, const std::string& name, const StoreOptions& options);

}  // namespace pixbench
