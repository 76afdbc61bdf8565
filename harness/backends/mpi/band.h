#pragma once

#include <cstdint>
#include <memory>

#include "harness/backends/mpi/mpi.h"
#include "harness/check/alternates.h"

namespace pixbench::mpi {

/// Returns the plan with every input and output set to this height.
Plan with_height(Plan plan, std::int64_t height);

/// Generates a rank's rows of the inputs, and computes its expected outputs with the reference. The
/// reference's halo rows come from the dataset, so they do not depend on the variant's
/// communication. Throws `Unavailable` if `copies` of the band do not fit in memory.
std::unique_ptr<Workload> make_band(const Case& whole, std::uint64_t seed, Rows rows, int copies,
                                    Context& context);

/// Finds the alternates of the whole image, and computes their expected outputs for a rank's rows.
/// It is collective, and every rank gets the same patches.
KnownInputs find_band_alternates(const Case& whole, std::uint64_t seed, Rows rows,
                                 const Expectation& original, Context& context);

}  // namespace pixbench::mpi
