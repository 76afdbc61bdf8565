#pragma once

// Each function passes arbitrary bytes to one of the project's readers, and passes the result to
// the code that uses it. It returns whether the bytes were accepted. An escaping exception or a
// sanitizer report is a bug.

#include <string>

namespace pixbench::testing {

/// Reads protocol lines sent to or from a worker.
bool try_protocol(const std::string& bytes);

/// Reads the results file of a run or a gate.
bool try_results(const std::string& bytes);

/// Google Benchmark's JSON.
bool try_import(const std::string& bytes);

/// Reads one argument per line. The bytes after a zero byte are the file for `--config`.
bool try_flags(const std::string& bytes);

/// Reads a TOML file as the `--config` of `run`.
bool try_config(const std::string& bytes);

}  // namespace pixbench::testing
