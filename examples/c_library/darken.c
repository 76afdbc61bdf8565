#include "darken.h"

void darken(const uint8_t* input, uint8_t* output, size_t count) {
  for (size_t i = 0; i < count; ++i) output[i] = (uint8_t)(input[i] * 3 / 4);
}
