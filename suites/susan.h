#pragma once

#include <array>
#include <cstdint>

#include <pixbench/suite.h>

namespace pixbench {

struct SusanParams {
  int radius = 3;
  /// The difference in brightness at which two pixels stop being alike.
  int t = 32;
  /// A pixel responds if fewer than this many in its disc are like it.
  int g = 10;
};

/// How alike two pixels are, from 255 to 0, for each difference between them.
std::array<std::uint8_t, 256> susan_weights(int t);

const Suite<SusanParams>& susan_suite();

}  // namespace pixbench
