// The Python side of a worker, which is python/pixbench/_worker. It loads this library with ctypes,
// so the library needs no Python headers and serves every version.

#pragma once

#include "harness/base/json.h"

namespace pixbench::python {

struct Interpreter {
  /// Answers a JSON request. The answer stays valid until the next one.
  const char* (*answer)(const char* request) = nullptr;
  /// Calls the prepared function on the bound arrays, and returns 0 unless that raised.
  int (*call)() = nullptr;

  /// Throws what suits the outcome of the answer, unless that is ok.
  Json ask(const std::string& op, Json request = Json::object()) const;

  void call_or_throw() const {
    if (call() != 0) ask("raise");
  }
};

/// `pixbench_serve` sets this.
inline Interpreter interpreter;

}  // namespace pixbench::python
