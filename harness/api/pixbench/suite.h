#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <type_traits>
#include <vector>

#include <pixbench/error.h>
#include <pixbench/parameter.h>
#include <pixbench/plan.h>
#include <pixbench/sweep.h>

namespace pixbench {

/// The floating-point values for which an algorithm is defined.
enum class Domain { finite, with_infinities, with_nans };

/// The suite's own correctness cases. They add to the edge-case shapes and contents that every
/// algorithm is checked on.
struct Checks {
  /// Each of these parameter sets is checked on every one of the built-in shapes.
  std::vector<ParamValues> params{ParamValues{}};
  std::vector<Sweep> extra{};
  /// These very large cases are checked only with `--preset full`.
  std::vector<Sweep> huge{};
  /// If this is not empty, the built-in cases use only those datasets that it names.
  std::vector<std::string> datasets{};
};

namespace detail {

template <class Params, class Visit>
void visit_member(Params& params, const Parameter<Params>& parameter, Visit visit) {
  std::visit(
      [&]<class T>(T Params::*member) {
        // This is true for the member in use. It stops GCC from warning about the other
        // alternatives.
        if constexpr (sizeof(T) <= sizeof(Params)) visit(params.*member);
      },
      parameter.member);
}

/// The part of a suite that turns named values into its struct. Variants keep a copy of this alone,
/// because the code that copies a whole suite is slow to compile.
template <class Params>
struct Decoder {
  std::vector<Parameter<Params>> parameters;
  std::function<Params(PixelType)> defaults;

  Params operator()(PixelType type, const ParamValues& values) const {
    Params params = defaults(type);
    for (const auto& parameter : parameters) {
      const auto found = values.find(parameter.name);
      if (found == values.end()) continue;
      visit_member(params, parameter, [&]<class T>(T& member) {
        using Stored = std::conditional_t<std::is_same_v<T, int>, std::int64_t, T>;
        member = static_cast<T>(std::get<Stored>(found->second));
      });
    }
    return params;
  }
};

}  // namespace detail

/// Declares an algorithm. `Params` is a struct with a member for each parameter.
template <class Params>
struct Suite {
  std::string name;
  std::string summary{};
  /// Increment this when the algorithm's output changes, so that old and new times are not
  /// compared.
  int revision = 1;
  std::vector<PixelType> types{};
  /// The number of planes that the algorithm needs, or 0 for any.
  int planes = 0;
  Domain domain = Domain::finite;
  std::vector<Parameter<Params>> parameters{};
  std::function<Params(PixelType)> defaults = [](PixelType) { return Params{}; };
  /// Returns the inputs, outputs and tolerance of a case. It should throw `InputError` if the
  /// parameters are inconsistent.
  std::function<Plan(const Shape&, const Params&)> plan{};
  Presets presets = usual_presets();
  Checks checks{};
  /// Maps the name of each counter that variants report to its description. See
  /// `Context::set_counter`.
  std::map<std::string, std::string> counters{};
  /// Names one of the worker's variants, as `backend/schedule`, to be the reference. Otherwise that
  /// is the variant with `Role::reference`. Without either, results are unchecked, and a gate
  /// compares the candidate's output with the base's.
  std::string reference{};

  /// Converts named values to a `Params`. `values` must already have been validated against the
  /// parameters' kinds and ranges.
  [[nodiscard]] Params decode(PixelType type, const ParamValues& values) const {
    return detail::Decoder<Params>{parameters, defaults}(type, values);
  }
};

/// Use this as `Params` for a suite that has no parameters.
struct NoParams {};

/// What an algorithm's outputs are compared with.
enum class ReferenceKind {
  implementation,
  /// The Halide generator itself under a plain schedule, which proves only the schedule.
  generator,
  none,
};

/// Describes a suite to the driver (the `pixbench` command). It holds only data, no functions.
struct SuiteInfo {
  std::string name;
  std::string summary;
  int revision = 1;
  std::vector<PixelType> types;
  int planes = 0;
  Domain domain = Domain::finite;
  std::vector<ParameterInfo> parameters;
  Presets presets;
  Checks checks;
  std::map<std::string, std::string> counters;
  std::string reference{};
  ReferenceKind reference_kind = ReferenceKind::implementation;
};

struct AnySuite {
  SuiteInfo info;
  std::function<Plan(const Shape&, const ParamValues&)> plan;
};

/// The result of every `register_` function. Assign it to a variable at namespace scope, so that
/// the registration runs before `main`.
struct Registration {};

Registration register_any_suite(AnySuite suite);

namespace detail {

template <class Params>
ParameterInfo describe(const Suite<Params>& suite, const Parameter<Params>& parameter) {
  ParameterInfo info{parameter.name,
                     parameter.help,
                     static_cast<ParamKind>(parameter.member.index()),
                     parameter.min,
                     parameter.max,
                     parameter.choices,
                     {}};
  for (const PixelType type : parameter.types.empty() ? suite.types : parameter.types) {
    Params defaults = suite.defaults(type);
    visit_member(defaults, parameter, [&](const auto& member) { info.defaults[type] = member; });
  }
  return info;
}

}  // namespace detail

template <class Params>
Registration register_suite(const Suite<Params>& suite) {
  SuiteInfo info{
      suite.name, suite.summary, suite.revision, suite.types,    suite.planes,   suite.domain,
      {},         suite.presets, suite.checks,   suite.counters, suite.reference};
  for (const auto& parameter : suite.parameters) {
    info.parameters.push_back(detail::describe(suite, parameter));
  }
  const detail::Decoder<Params> decode{suite.parameters, suite.defaults};
  return register_any_suite(
      {std::move(info), [decode, plan = suite.plan](const Shape& shape, const ParamValues& values) {
         return plan(shape, decode(shape.type, values));
       }});
}

}  // namespace pixbench
