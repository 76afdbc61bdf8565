#pragma once

#include <array>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <vector>

#include <pixbench/context.h>

namespace pixbench {

/// Keeps the memory that a pipeline frees, to reuse in its next run. Otherwise every run would pay
/// for page faults, which variants that allocate in `prepare` avoid.
class ScratchCache {
 public:
  /// Null if there is no memory.
  void* take(std::size_t bytes);
  void give_back(void* address);

 private:
  struct Block {
    std::unique_ptr<void, decltype(&std::free)> memory;
    std::size_t bytes;
    bool in_use;
  };

  /// Threads that allocate for every tile would spend a tenth of their time on a single lock.
  struct alignas(64) Shard {
    std::mutex lock;
    std::vector<Block> blocks;
  };

  std::array<Shard, 64> shards_;
};

/// From now on, pipelines run on the context's threads and allocate from `scratch`. Where either is
/// null, Halide uses its own threads or its own allocator.
void lend_to_halide(Context* context, ScratchCache* scratch);

/// A pipeline refused its buffers or scalars, before it computed anything.
class UnmetPrecondition : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Turns the error code of a call to Halide into an exception.
void require_success(int code);

}  // namespace pixbench
