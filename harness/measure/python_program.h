// A Python file as a worker. Importing its libraries may take seconds, so a fork server imports
// them once, and each fresh process is a copy of that. The other side is python/pixbench/_worker.

#pragma once

#include <memory>
#include <string>

#include "harness/measure/worker_program.h"

namespace pixbench {

/// Returns false for a script that is executable and does not import pixbench, since that speaks
/// the protocol itself.
bool is_python_file(const std::string& path);

/// An empty `interpreter` means the usual one. `import_limit_s` limits the import of the file.
/// Throws `InputError` if there is no such interpreter.
std::shared_ptr<WorkerProgram> open_python_file(const std::string& path,
                                                const std::string& interpreter,
                                                double import_limit_s);

}  // namespace pixbench
