// What /proc says about another process. A process that has gone yields empty values.

#pragma once

#include <cstdint>
#include <vector>

#include "harness/profile/recording.h"

namespace pixbench {

/// A worker may be the child of a script, so the profiler watches its whole group.
std::vector<int> processes_in_group(int group);

std::vector<int> threads_of(int process);

/// Returns the files from which the process has mapped code.
std::vector<LoadedFile> loaded_files(int process);

std::int64_t page_faults_of(int process);

/// Returns the resident memory that is neither shared nor backed by a file.
std::int64_t private_bytes_of(int process);

/// Returns the most private memory that the process has held since `reset_peak_memory`, given that
/// its other memory has not shrunk.
std::int64_t peak_private_bytes_of(int process);
void reset_peak_memory(int process);

}  // namespace pixbench
