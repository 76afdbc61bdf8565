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
  /// The specification that the others are checked against.
  reference,
  /// Gives the reference's exact result sooner. It is neither listed nor timed.
  oracle,
  tuned,
  /// Another library's implementation.
  peer,
  /// A plain schedule to measure against. The `quick` preset leaves it out unless a filter is
  /// given.
  baseline,
};

/// The timed part. It writes every output pixel on every call.
using Kernel = std::function<void(Inputs, Outputs, Context&)>;

/// Says why a variant does not take a case. That is no failure.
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

/// One way to compute a suite's algorithm.
template <class Params>
struct Variant {
  /// `backend/schedule`. The suite's name is put in front.
  std::string name;
  /// One sentence for the report.
  std::string idea{};
  Role role = Role::tuned;
  /// Empty means every type of the suite.
  std::vector<PixelType> types{};
  /// The instruction sets it has code for, best first: `avx512`, `avx2`, `baseline`. Empty if the
  /// harness has no say.
  std::vector<std::string> isas{};
  /// False if it always runs on one thread.
  bool parallel = true;
  /// `cuda` or `opencl` if its views are of that device's memory. Empty for the host's CPU.
  std::string device{};
  /// True if it wants a pixel's planes side by side, as in RGBRGB. Each view then has one plane,
  /// `planes` times as wide as its shape. The harness converts both ways, and that is not timed.
  bool interleaved = false;
  /// Builds tables and scratch memory, which the returned kernel owns. It is not timed.
  std::function<Prepared(const Shapes&, const Params&, Context&)> prepare{};
  /// Optional: declines pixels or strides on which the variant would compute something else.
  /// It sees the host's copy.
  std::function<std::optional<Decline>(Inputs, Outputs, const Params&)> screen{};
};

/// Registers a variant that reads its parameters by name, for the algorithm called `algorithm`.
Registration register_any_variant(const std::string& algorithm, Variant<ParamValues> variant);

template <class Params>
Registration register_variant(const Suite<Params>& suite, const Variant<Params>& variant) {
  Variant<ParamValues> any{variant.name, variant.idea,     variant.role,   variant.types,
                           variant.isas, variant.parallel, variant.device, variant.interleaved};
  any.prepare = [suite, prepare = variant.prepare](const Shapes& shapes, const ParamValues& values,
                                                   Context& context) {
    return prepare(shapes, suite.decode(shapes.type, values), context);
  };
  if (variant.screen) {
    any.screen = [suite, screen = variant.screen](Inputs inputs, Outputs outputs,
                                                  const ParamValues& values) {
      return screen(inputs, outputs, suite.decode(inputs.front().type, values));
    };
  }
  return register_any_variant(suite.name, std::move(any));
}

/// A `prepare` for a kernel that needs no preparation: `function(inputs, outputs, params)`.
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

/// Records a library's version beside the worker's results.
Registration register_library(const std::string& name, const std::string& version);

}  // namespace pixbench
