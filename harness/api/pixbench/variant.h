#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <pixbench/context.h>
#include <pixbench/suite.h>
#include <pixbench/view.h>

namespace pixbench {

enum class Role {
  /// Defines the correct output. Other variants are checked against it.
  reference,
  /// Computes exactly the reference's output, but faster, to speed up checking. It is neither
  /// listed nor timed.
  oracle,
  tuned,
  /// Another library's implementation.
  peer,
  /// A simple implementation to compare the tuned ones with. The `quick` preset omits it unless a
  /// filter is given.
  baseline,
};

/// The function that is timed. It must write every output pixel on every call.
using Kernel = std::function<void(Inputs, Outputs, Context&)>;

/// Return this, with the reason, for a case that the variant does not support. It does not count as
/// a failure.
struct Decline {
  std::string reason;
};

using Prepared = std::variant<Decline, Kernel>;

struct Shapes {
  /// The case's pixel type.
  PixelType type = PixelType::u8;
  std::vector<Shape> inputs;
  std::vector<Shape> outputs;
};

/// One implementation of a suite's algorithm.
template <class Params>
struct Variant {
  /// The name, in the form `backend/schedule`. The full name is `ALGORITHM/backend/schedule`.
  std::string name;
  /// One sentence that describes the method. Reports show it.
  std::string idea{};
  Role role = Role::tuned;
  /// The pixel types that the variant supports. An empty list means every type of the suite.
  std::vector<PixelType> types{};
  /// The instruction sets that the variant has code for, best first. These are the names that
  /// `--isa` takes, such as `avx2`. `Context::isa` says which one to use. Leave this empty if the
  /// harness cannot choose the variant's instruction set.
  std::vector<std::string> isas{};
  /// Set this to false if the variant always runs on one thread.
  bool parallel = true;
  /// Set this to `cuda` or `opencl` to receive views of that device's memory. Leave it empty to run
  /// on the CPU.
  std::string device{};
  /// Set this to receive interleaved channels, as in RGBRGB. Each view then has one plane that is
  /// `planes` times as wide as its shape. The harness converts the inputs and outputs, and that is
  /// not timed.
  bool interleaved = false;
  /// Does the untimed setup for a case, and returns the kernel or a `Decline`. The kernel should
  /// own any tables and scratch memory that are built here.
  std::function<Prepared(const Shapes&, const Params&, Context&)> prepare{};
  /// An optional check that declines a case if its pixel values or strides would make the variant
  /// compute a different result. It receives views of host memory, even for a device variant.
  std::function<std::optional<Decline>(Inputs, Outputs, const Params&)> screen{};
  /// The choices that `--knob` can set and `pixbench tune` can search.
  std::vector<Knob> knobs{};
  /// If this is not empty, every case is skipped with this reason. Use it to say how to install a
  /// library that the build did not find.
  std::string unavailable{};
};

/// Registers a variant that reads its parameters by name, for the algorithm called `algorithm`.
Registration register_any_variant(const std::string& algorithm, Variant<ParamValues> variant);

template <class Params>
Registration register_variant(const Suite<Params>& suite, const Variant<Params>& variant) {
  Variant<ParamValues> any{variant.name, variant.idea,     variant.role,   variant.types,
                           variant.isas, variant.parallel, variant.device, variant.interleaved};
  any.knobs = variant.knobs;
  any.unavailable = variant.unavailable;
  const detail::Decoder<Params> decode{suite.parameters, suite.defaults};
  any.prepare = [decode, prepare = variant.prepare](const Shapes& shapes, const ParamValues& values,
                                                    Context& context) {
    return prepare(shapes, decode(shapes.type, values), context);
  };
  if (variant.screen) {
    any.screen = [decode, screen = variant.screen](Inputs inputs, Outputs outputs,
                                                   const ParamValues& values) {
      return screen(inputs, outputs, decode(inputs.front().type, values));
    };
  }
  return register_any_variant(suite.name, std::move(any));
}

/// Makes a `prepare` function for a variant that needs no setup. The kernel calls `function(inputs,
/// outputs, params)`.
template <class Params>
auto without_preparation(void (*function)(Inputs, Outputs, const Params&)) {
  return [function](const Shapes&, const Params& params, Context&) -> Prepared {
    return [=](Inputs inputs, Outputs outputs, Context&) { function(inputs, outputs, params); };
  };
}

/// Registers `function` as `ALGORITHM/reference/naive`.
template <class Params>
Registration register_reference(const Suite<Params>& suite,
                                void (*function)(Inputs, Outputs, const Params&)) {
  return register_variant(suite, {.name = "reference/naive",
                                  .idea = "The specification: scalar code on one thread.",
                                  .role = Role::reference,
                                  .parallel = false,
                                  .prepare = without_preparation(function)});
}

/// Records a library's version with this worker's results.
Registration register_library(const std::string& name, const std::string& version);

}  // namespace pixbench
