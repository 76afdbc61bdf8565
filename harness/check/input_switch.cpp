#include "harness/check/input_switch.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace pixbench {

InputSwitch::InputSwitch(const Alternates& alternates, const std::vector<Port>& ports,
                         std::vector<View> views, std::int64_t first_row)
    : views_(std::move(views)) {
  for (const Patch& patch : alternates.patches) {
    const View& view = views_.at(patch.input);
    const std::int64_t planes = ports.at(patch.input).shape.planes;
    // In an interleaved view, the pixels of one plane are not next to each other.
    const std::int64_t pixels = view.planes == planes ? patch.width : 1;
    const std::int64_t top = patch.at.y - first_row;
    for (std::int64_t y = std::max<std::int64_t>(top, 0);
         y < std::min(top + patch.height, view.height); ++y) {
      for (std::int64_t x = patch.at.x; x < patch.at.x + patch.width; x += pixels) {
        add_piece({patch.input, pixel_offset(view, planes, {x, y, patch.at.plane}),
                   pixels * pixel_bytes(view.type)},
                  alternates.values.at(patch.input));
      }
    }
  }
}

void InputSwitch::add_piece(const Piece& piece, const std::array<double, 2>& values) {
  pieces_.push_back(piece);
  const PixelType type = views_[piece.image].type;
  const std::int64_t start = std::ssize(contents_[0]);
  for (std::vector<std::byte>& bytes : contents_) bytes.resize(start + piece.bytes);
  std::memcpy(&contents_[0][start], address_of(piece), piece.bytes);
  for (std::size_t alternate = 0; alternate < values.size(); ++alternate) {
    for (std::int64_t at = start; at < start + piece.bytes; at += pixel_bytes(type))
      write_pixel(type, values.at(alternate), &contents_.at(1 + alternate)[at]);
  }
}

void InputSwitch::select(int input) {
  if (std::exchange(selected_, input) == input) return;
  const std::byte* next = contents_[input].data();
  for (const Piece& piece : pieces_) {
    std::memcpy(address_of(piece), next, piece.bytes);
    next += piece.bytes;
  }
}

}  // namespace pixbench
