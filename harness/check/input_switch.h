#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "harness/check/alternates.h"

namespace pixbench {

/// Turns a case's inputs into its alternates and back, in place. The inputs are the case's own
/// again once it is destroyed.
class InputSwitch {
 public:
  /// `views` hold the case's own inputs from `first_row` on, in either arrangement. `ports` give
  /// their planar shapes.
  InputSwitch(const Alternates& alternates, const std::vector<Port>& ports, std::vector<View> views,
              std::int64_t first_row);
  InputSwitch(const InputSwitch&) = delete;
  InputSwitch& operator=(const InputSwitch&) = delete;
  ~InputSwitch() { select(0); }

  void select(int input);

  /// Returns the bytes that `select` writes.
  [[nodiscard]] std::span<const Piece> pieces() const { return pieces_; }

 private:
  void add_piece(const Piece& piece, const std::array<double, 2>& values);
  [[nodiscard]] std::byte* address_of(const Piece& piece) const {
    return static_cast<std::byte*>(views_[piece.image].data) + piece.offset;
  }

  std::vector<View> views_;
  std::vector<Piece> pieces_;
  /// For each input, the contents of all pieces, one after another.
  std::array<std::vector<std::byte>, known_input_count> contents_;
  int selected_ = 0;
};

}  // namespace pixbench
