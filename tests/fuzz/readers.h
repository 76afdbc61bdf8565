#pragma once

// Each takes any bytes to one of the project's readers, and on to what uses its result. It returns
// whether they were accepted. An exception that escapes, or a sanitizer's report, is a finding.

#include <string>

namespace pixbench::testing {

/// Lines from a worker, or to one.
bool try_protocol(const std::string& bytes);

/// A run or a gate.
bool try_results(const std::string& bytes);

/// Google Benchmark's JSON.
bool try_import(const std::string& bytes);

/// An argument on each line. What follows a zero byte is the file for `--config`.
bool try_flags(const std::string& bytes);

}  // namespace pixbench::testing
