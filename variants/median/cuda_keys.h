#pragma once

// Converts pixels of any type to and from keys: unsigned integers that sort in the same order. One
// kernel can then serve all types.

#include "variants/cuda_support.h"

namespace pixbench::cuda {

inline constexpr unsigned sign_bit = 0x8000'0000U;

class KeyReader {
 public:
  explicit KeyReader(const ConstView& view)
      : type_(view.type), bytes_(view), halves_(view), words_(view) {}

  [[nodiscard]] __device__ int width() const { return bytes_.width; }

  /// Outside the image the nearest pixel repeats.
  [[nodiscard]] __device__ unsigned nearest(int x, int y, int plane) const {
    if (type_ == PixelType::u8) return bytes_.nearest(x, y, plane);
    if (type_ == PixelType::u16) return halves_.nearest(x, y, plane);
    const unsigned bits = words_.nearest(x, y, plane);
    return bits >= sign_bit ? ~bits : bits | sign_bit;
  }

 private:
  PixelType type_;
  Planes<const std::uint8_t> bytes_;
  Planes<const std::uint16_t> halves_;
  Planes<const unsigned> words_;
};

class KeyWriter {
 public:
  explicit KeyWriter(const View& view)
      : type_(view.type), bytes_(view), halves_(view), words_(view) {}

  /// Does nothing past the right or the bottom edge.
  __device__ void put(int x, int y, int plane, unsigned key) const {
    if (!bytes_.holds(x, y)) return;
    if (type_ == PixelType::u8) {
      bytes_.row(y, plane)[x] = key;
    } else if (type_ == PixelType::u16) {
      halves_.row(y, plane)[x] = key;
    } else {
      words_.row(y, plane)[x] = key >= sign_bit ? key & ~sign_bit : ~key;
    }
  }

 private:
  PixelType type_;
  Planes<std::uint8_t> bytes_;
  Planes<std::uint16_t> halves_;
  Planes<unsigned> words_;
};

}  // namespace pixbench::cuda
