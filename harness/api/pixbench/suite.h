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

/// What the suite adds to the awkward shapes and contents that every algorithm gets.
struct Checks {
  /// Each of these meets every shape.
  std::vector<ParamValues> params{ParamValues{}};
  std::vector<Sweep> extra{};
  /// Only under `--preset full`.
  std::vector<Sweep> huge{};
};

namespace detail {

template <class Params, class Visit>
void visit_member(Params& params, const Parameter<Params>& parameter, Visit visit) {
  std::visit(
      [&]<class T>(T Params::*member) {
        // No member is larger than its struct, but GCC would warn as if one were.
        if constexpr (sizeof(T) <= sizeof(Params)) visit(params.*member);
      },
      parameter.member);
}

}  // namespace detail

/// Declares an algorithm. `Params` is a struct with a member for each parameter.
template <class Params>
struct Suite {
  std::string name;
  std::string summary{};
  /// Raise it when the output changes, so that old and new times are not compared.
  int revision = 1;
  std::vector<PixelType> types{};
  /// The number of planes that the algorithm needs, or 0 for any.
  int planes = 0;
  Domain domain = Domain::finite;
  std::vector<Parameter<Params>> parameters{};
  std::function<Params(PixelType)> defaults = [](PixelType) { return Params{}; };
  /// Throws `InputError` for parameters that do not go together.
  std::function<Plan(const Shape&, const Params&)> plan{};
  Presets presets = usual_presets();
  Checks checks{};
  /// What its variants' counters mean, by name. See `Context::set_counter`.
  std::map<std::string, std::string> counters{};

  /// `values` must have been validated against the parameters' kinds and ranges.
  [[nodiscard]] Params decode(PixelType type, const ParamValues& values) const {
    Params params = defaults(type);
    for (const auto& parameter : parameters) {
      const auto found = values.find(parameter.name);
      if (found == values.end()) continue;
      detail::visit_member(params, parameter, [&]<class T>(T& member) {
        using Stored = std::conditional_t<std::is_same_v<T, int>, std::int64_t, T>;
        member = static_cast<T>(std::get<Stored>(found->second));
      });
    }
    return params;
  }
};

/// For suites that have no parameters.
struct NoParams {};

/// A suite as the driver sees it: data alone.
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
};

struct AnySuite {
  SuiteInfo info;
  std::function<Plan(const Shape&, const ParamValues&)> plan;
};

/// Keep one in a variable at namespace scope, so that it is made before `main` starts.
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
      suite.name, suite.summary, suite.revision, suite.types,   suite.planes, suite.domain,
      {},         suite.presets, suite.checks,   suite.counters};
  for (const auto& parameter : suite.parameters) {
    info.parameters.push_back(detail::describe(suite, parameter));
  }
  return register_any_suite({info, [suite](const Shape& shape, const ParamValues& values) {
                               return suite.plan(shape, suite.decode(shape.type, values));
                             }});
}

}  // namespace pixbench
