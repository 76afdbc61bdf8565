// What a variant needs to run as a job of MPI ranks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include <mpi.h>

#include <pixbench/variant.h>

#include "harness/worker/delegate.h"

namespace pixbench::mpi {

struct Rows {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  [[nodiscard]] std::int64_t count() const { return std::max<std::int64_t>(end - begin, 0); }
  [[nodiscard]] Rows within(const Rows& other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
};

/// One rank's view of its job. Only the thread that calls the kernel may call MPI.
class Job {
 public:
  virtual ~Job() = default;

  [[nodiscard]] virtual MPI_Comm communicator() const = 0;
  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int ranks() const = 0;
  /// The band that a rank owns. With more ranks than rows, some have none.
  [[nodiscard]] virtual Rows rows_of(int rank) const = 0;
  /// Works like `MPI_Waitall`. The harness counts the time as waiting instead of computing.
  virtual void wait(std::span<MPI_Request> requests) = 0;
};

inline Job& job_of(Context& context) { return dynamic_cast<Job&>(context); }

/// `prepare` gets the shapes of the whole image, but the kernel gets views of only its rank's band
/// of rows. The suite's plan must have a `reach`.
template <class Params>
Registration register_variant(const Suite<Params>& suite, Variant<Params> variant) {
  variant.name = "mpi/" + variant.name;
  delegate().variants.insert(suite.name + "/" + variant.name);
  return pixbench::register_variant(suite, variant);
}

}  // namespace pixbench::mpi
