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

/// In the order of `ParamValue`'s alternatives.
enum class ParamKind { integer, real, choice, list };

/// Ties a name that users can `--set` to a member of the suite's own struct.
template <class Params>
struct Parameter {
  using Member = std::variant<int Params::*, double Params::*, std::string Params::*,
                              std::vector<double> Params::*>;

  /// A number, or a list of numbers, within an inclusive range. If `only_for` is not empty, other
  /// pixel types do not have the parameter.
  Parameter(std::string called, Member held_in, double least, double greatest, std::string meaning,
            std::vector<PixelType> only_for = {})
      : name(std::move(called)),
        member(held_in),
        min(least),
        max(greatest),
        help(std::move(meaning)),
        types(std::move(only_for)) {}

  /// One of some words.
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

/// A parameter as the driver sees it, without the suite's struct.
struct ParameterInfo {
  std::string name;
  std::string help;
  ParamKind kind = ParamKind::integer;
  double min = 0;
  double max = 0;
  std::vector<std::string> choices;
  /// One entry for each pixel type that has this parameter.
  std::map<PixelType, ParamValue> defaults;
};

}  // namespace pixbench
