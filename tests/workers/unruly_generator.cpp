// Implements `invert` from faulty_variants.cpp in two stages. With UNRULY set, the first candidates
// of a tuning search each fail in a different way.

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <string>

#include <Halide.h>

class Unruly : public Halide::Generator<Unruly> {
 public:
  Input<Buffer<std::uint8_t, 2>> input{"input"};
  Output<Buffer<std::uint8_t, 2>> output{"output"};

  void generate() {
    const std::string candidate = std::getenv("UNRULY") == nullptr ? "" : output_folder();
    if (candidate == "1") std::abort();
    if (candidate == "2") pause();

    const Var x("x"), y("y");
    Func inverse("inverse");
    inverse(x, y) = ~input(x, y);
    Expr pixel = inverse(x, y);
    const auto call = [](const char* function) {
      return cast<std::uint8_t>(
          Halide::Internal::Call::make(Int(32), function, {}, Halide::Internal::Call::Extern));
    };
    if (candidate == "3") pixel += 1;
    if (candidate == "4") pixel += call("abort");
    if (candidate == "5") pixel += call("pause");
    if (candidate == "6") pixel += call("halide_test_is_late");
    output(x, y) = pixel;
  }

 private:
  /// A tuning search names the output folder after the candidate's number.
  static std::string output_folder() {
    std::ifstream arguments("/proc/self/cmdline");
    std::string word;
    while (std::getline(arguments, word, '\0') && word != "-o") {
    }
    std::getline(arguments, word, '\0');
    return word.substr(word.rfind('/') + 1);
  }
};

HALIDE_REGISTER_GENERATOR(Unruly, unruly)
