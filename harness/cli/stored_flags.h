#pragma once

// The commands that work on stored files. Each returns nothing if it printed help instead, and
// throws `InputError`.

#include "harness/cli/scope_flags.h"

namespace pixbench {

/// `--store`, and what may be said of the files that go in.
void add_store_flags(CLI::App& app, StoreOrder& order);

/// After parsing. It also puts the commit's time in its usual form.
void check_store_flags(StoreOrder& order);

std::optional<Command> parse_compare(CLI::App& app, Arguments arguments);
std::optional<Command> parse_history_add(CLI::App& app, Arguments arguments);
std::optional<Command> parse_history_show(CLI::App& app, Arguments arguments);
std::optional<Command> parse_report(CLI::App& app, Arguments arguments);

}  // namespace pixbench
