#include "harness/check/guarded_image.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>

#include "harness/platform/shared_memory.h"

namespace pixbench {
namespace {

// A guard is wide enough to catch a read that misses the image by several long rows.
constexpr std::int64_t guard_bytes = std::int64_t{1} << 22;

// Each guard between rows needs its own mapping, and Linux allows 65,530 mappings per process.
constexpr std::size_t most_guarded_rows = 2048;

std::byte* map(void* address, std::int64_t bytes, int flags, int file) {
  void* mapped = mmap(address, bytes, PROT_NONE, flags | MAP_NORESERVE, file, 0);
  if (mapped == MAP_FAILED) checked(-1, "mapping an image");
  return static_cast<std::byte*>(mapped);
}

}  // namespace

void GuardedImage::Unmap::operator()(std::byte* address) const { munmap(address, bytes); }

GuardedImage::GuardedImage(const Placement& placement)
    : GuardedImage(placement, make_shared_memory(placement.file_bytes), Access::read_write) {}

GuardedImage::GuardedImage(const Placement& placement, Descriptor file, Access access)
    : placement_(placement),
      file_(std::move(file)),
      mapping_(
          map(nullptr, placement.file_bytes + 2 * guard_bytes, MAP_PRIVATE | MAP_ANONYMOUS, -1),
          Unmap{static_cast<std::size_t>(placement.file_bytes + 2 * guard_bytes)}) {
  map(file_start(), placement.file_bytes, MAP_SHARED | MAP_FIXED, file_.get());
  std::vector<ByteRange> ranges = placement.used_pages();
  if (ranges.size() > most_guarded_rows) ranges = {{0, placement.file_bytes}};
  const int protection = access == Access::read_only ? PROT_READ : PROT_READ | PROT_WRITE;
  for (const auto& [begin, end] : ranges) {
    checked(mprotect(file_start() + begin, end - begin, protection), "opening an image's pages");
  }
}

void GuardedImage::discard_pixels() const {
  checked(fallocate(file(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, placement_.file_bytes),
          "freeing an image");
}

GuardedImage GuardedImage::writable_alias() const {
  GuardedImage alias(placement_, duplicate(file()), Access::read_write);
  alias.close_file();
  return alias;
}

std::byte* GuardedImage::file_start() const { return mapping_.get() + guard_bytes; }

View GuardedImage::view() const {
  View view = View::dense(file_start() + placement_.first_byte, placement_.shape);
  view.row_stride = placement_.row_stride;
  view.plane_stride = placement_.plane_stride;
  return view;
}

template <class Visit>
void GuardedImage::for_each_gap(Visit visit) const {
  const Shape& shape = placement_.shape;
  const std::int64_t rows = shape.height * shape.planes;
  const std::int64_t row_bytes = shape.width * pixel_bytes(shape.type);
  std::int64_t row = 0;
  for (auto [position, end] : placement_.used_pages()) {
    for (; row < rows; ++row) {
      const std::int64_t begin = placement_.row_begin(row % shape.height, row / shape.height);
      if (begin >= end) break;
      if (position < begin) visit(position, begin);
      position = begin + row_bytes;
    }
    visit(position, end);
  }
}

void GuardedImage::write_markers(std::byte marker) const {
  for_each_gap([&](std::int64_t begin, std::int64_t end) {
    std::fill(file_start() + begin, file_start() + end, marker);
  });
}

GuardedImage::Damage GuardedImage::damaged_markers(std::byte marker) const {
  Damage damage;
  const std::byte* bytes = file_start();
  for_each_gap([&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t index = begin; index < end; ++index) {
      if (bytes[index] != marker && damage.bytes++ == 0) damage.first_byte = index;
    }
  });
  return damage;
}

std::optional<std::int64_t> GuardedImage::byte_at(const void* address) const {
  const auto byte =
      reinterpret_cast<std::intptr_t>(address) - reinterpret_cast<std::intptr_t>(file_start());
  if (byte < -guard_bytes || byte >= placement_.file_bytes + guard_bytes) return std::nullopt;
  return byte;
}

}  // namespace pixbench
