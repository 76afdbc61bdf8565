#include <algorithm>
#include <cstdint>

#include <HalideRuntime.h>

extern "C" int complement_stage(halide_buffer_t* input, halide_buffer_t* output) {
  if (input->is_bounds_query()) {
    std::copy_n(output->dim, 2, input->dim);
    return 0;
  }
  for (int y = output->dim[1].min; y < output->dim[1].min + output->dim[1].extent; ++y) {
    for (int x = output->dim[0].min; x < output->dim[0].min + output->dim[0].extent; ++x) {
      const int at[] = {x, y};
      *output->address_of(at) = static_cast<std::uint8_t>(~*input->address_of(at));
    }
  }
  return 0;
}
