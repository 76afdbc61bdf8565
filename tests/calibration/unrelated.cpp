// No gate runs this code. It is linked first, so it shifts the variants' code and tables in the
// executable, and their allocations on the heap.

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace pixbench::calibration {

struct UnrelatedFunction {
  unsigned (*call)(unsigned);
  std::string text;
};

namespace {

template <unsigned Steps>
unsigned scramble(unsigned value) {
  for (unsigned step = 0; step < Steps; ++step) value = (value * 29 + Steps) ^ (value >> 3);
  return value;
}

template <unsigned... Index>
std::vector<UnrelatedFunction> list_functions(std::integer_sequence<unsigned, Index...> /*all*/) {
  return {{scramble<Index + 1>, std::string(std::size_t{37} * Index, '.')}...};
}

}  // namespace

/// This has external linkage, so that the compiler keeps the functions.
extern const std::vector<UnrelatedFunction> unrelated_functions =
    list_functions(std::make_integer_sequence<unsigned, PIXBENCH_UNRELATED_FUNCTIONS>());

}  // namespace pixbench::calibration
