#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <pixbench/pixel_type.h>

namespace pixbench {

using ParamValue = std::variant<std::int64_t, double, std::string, std::vector<double>>;
using ParamValues = std::map<std::string, ParamValue>;

/// The kinds are in the same order as `ParamValue`'s alternatives.
enum class ParamKind { integer, real, choice, list };

/// Binds a parameter name, which users pass to `--set`, to a member of the suite's `Params` struct.
template <class Params>
struct Parameter {
  using Member = std::variant<int Params::*, double Params::*, std::string Params::*,
                              std::vector<double> Params::*>;

  /// Declares a number, or a list of numbers, in the range [least, greatest]. If `only_for` is not
  /// empty, the parameter exists only for those pixel types.
  Parameter(std::string called, Member held_in, double least, double greatest, std::string meaning,
            std::vector<PixelType> only_for = {})
      : name(std::move(called)),
        member(held_in),
        min(least),
        max(greatest),
        help(std::move(meaning)),
        types(std::move(only_for)) {}

  /// Declares a string that must be one of `words`.
  Parameter(std::string called, std::string Params::*held_in, std::vector<std::string> words,
            std::string meaning)
      : name(std::move(called)),
        member(held_in),
        help(std::move(meaning)),
        choices(std::move(words)) {}

  std::string name;
  Member member;
  double min = 0;
  double max = 0;
  std::string help;
  std::vector<std::string> choices;
  std::vector<PixelType> types;
};

/// Describes a parameter to the driver (the `pixbench` command), which does not know the suite's
/// `Params` struct.
struct ParameterInfo {
  std::string name;
  std::string help;
  ParamKind kind = ParamKind::integer;
  double min = 0;
  double max = 0;
  std::vector<std::string> choices;
  /// The default value for each pixel type that has this parameter.
  std::map<PixelType, ParamValue> defaults;
};

}  // namespace pixbench
