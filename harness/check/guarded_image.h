#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include <pixbench/view.h>

#include "harness/base/descriptor.h"
#include "harness/check/placement.h"

namespace pixbench {

enum class Access { read_only, read_write };

/// An image in a memory file that processes can share, mapped between guard pages.
/// Constructors throw `std::system_error` if there is no room.
class GuardedImage {
 public:
  /// Makes a new file.
  explicit GuardedImage(const Placement& placement);

  /// Maps a file that another process, or this one, made.
  GuardedImage(const Placement& placement, Descriptor file, Access access);

  [[nodiscard]] View view() const;
  [[nodiscard]] const Placement& placement() const { return placement_; }
  [[nodiscard]] int file() const { return file_.get(); }

  /// The mapping stays, but it can no longer be shared.
  void close_file() { file_ = {}; }

  /// Frees the memory, in every process that maps it. The image then reads as zeros.
  void discard_pixels() const;

  /// Maps the same pixels a second time, writable.
  [[nodiscard]] GuardedImage writable_alias() const;

  /// Fills the bytes around and between the rows with `marker`, so that stray writes can be found.
  void write_markers(std::byte marker) const;

  struct Damage {
    std::int64_t bytes = 0;
    std::int64_t first_byte = 0;
  };
  [[nodiscard]] Damage damaged_markers(std::byte marker) const;

  /// Returns the address's offset in the file, or nothing if it is outside the mapping and its
  /// guards.
  [[nodiscard]] std::optional<std::int64_t> byte_at(const void* address) const;

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(std::byte* address) const;
  };

  [[nodiscard]] std::byte* file_start() const;

  template <class Visit>
  void for_each_gap(Visit visit) const;

  Placement placement_;
  Descriptor file_;
  std::unique_ptr<std::byte, Unmap> mapping_;
};

}  // namespace pixbench
