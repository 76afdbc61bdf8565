#pragma once

#include <memory>

#include "harness/check/workload.h"
#include "harness/devices/mpi.h"

namespace pixbench::mpi {

/// The same shapes, but that tall.
Plan with_height(Plan plan, std::int64_t height);

/// Makes a rank's rows of the inputs, and has the reference make its rows of the outputs. The
/// reference gets the rows beyond the seams from the dataset, so it owes nothing to the variant's
/// messages. Throws `Unavailable` if `copies` of the band do not fit in memory.
std::unique_ptr<Workload> make_band(const Case& whole, std::uint64_t seed, Rows rows, int copies,
                                    Context& context);

}  // namespace pixbench::mpi
