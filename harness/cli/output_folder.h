// Prints and writes a finished run or gate. The tuner's confirming run and gate use this too.

#pragma once

#include <filesystem>

#include "harness/model/gate.h"

namespace pixbench {

/// These check that the files can be written, so that a command fails before it measures anything.
void require_run_folder(const std::filesystem::path& out);
void require_gate_folder(const std::filesystem::path& out);

/// Removes an earlier gate's files, which beside the log of a failed build would look like its
/// verdict.
void discard_gate(const std::filesystem::path& out);

/// Writes the files. Throws `InputError`.
void save_gate(const Gate& gate, const std::filesystem::path& out);

/// Each prints the table and writes the files. Throws `InputError`.
void publish_run(const Run& run, const std::filesystem::path& out);
void publish_gate(const Gate& gate, const std::filesystem::path& out);

}  // namespace pixbench
