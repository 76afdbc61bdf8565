#pragma once

// No gate runs this code. It only shifts the addresses of the kernels and of their scratch memory.

#include <string>
#include <utility>

#include <pixbench/variant.h>

namespace pixbench::calibration {

template <int Steps>
void scramble(Inputs inputs, Outputs outputs, const NoParams& /*params*/) {
  for (std::int64_t x = 0; x < inputs[0].width; ++x) {
    unsigned value = inputs[0].at<std::uint8_t>(x, 0);
    for (int step = 0; step < Steps; ++step) value = (value * 29 + Steps) ^ (value >> 3);
    outputs[0].at<std::uint8_t>(x, 0) = static_cast<std::uint8_t>(value);
  }
}

template <int... Index>
Registration register_unrelated(std::integer_sequence<int, Index...> /*indices*/) {
  if constexpr (sizeof...(Index) > 0) {
    const Suite<NoParams> suite{.name = "unrelated",
                                .types = {PixelType::u8},
                                .plan = [](const Shape& shape, const NoParams&) {
                                  return Plan{{{"input", shape}}, {{"output", shape}}};
                                }};
    register_suite(suite);
    register_reference(suite, scramble<0>);
    (register_variant(suite, {.name = "test/scramble_" + std::to_string(Index),
                              .idea = std::string(std::size_t{37} * Index, '.'),
                              .prepare = without_preparation(scramble<Index + 1>)}),
     ...);
  }
  return {};
}

}  // namespace pixbench::calibration
