// Linked before the kernel, this moves its code and its data.

#include <array>

namespace stages {

std::array<volatile int, 1000> padding_data{1};

int padding(int index) { return padding_data.at(index) * padding_data.at(index / 3); }

}  // namespace stages
