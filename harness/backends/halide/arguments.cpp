#include "harness/backends/halide/arguments.h"

#include <bit>
#include <variant>

#include <fmt/format.h>

#include "harness/cases/value_parsing.h"

namespace pixbench {

std::span<const halide_filter_argument_t> arguments_of(const halide_filter_metadata_t& metadata) {
  return {metadata.arguments, static_cast<std::size_t>(metadata.num_arguments)};
}

halide_type_t halide_type_for(PixelType type) {
  const auto bits = static_cast<std::uint8_t>(8 * pixel_bytes(type));
  if (is_floating(type) && type != PixelType::c64) return {halide_type_float, bits};
  const bool is_signed = type == PixelType::s8 || type == PixelType::s16 || type == PixelType::s32;
  return {is_signed ? halide_type_int : halide_type_uint, bits};
}

std::optional<PixelType> pixel_type_for(halide_type_t type) {
  for (const PixelType known : known_pixel_types) {
    if (known != PixelType::c64 && halide_type_for(known) == type) return known;
  }
  return std::nullopt;
}

double number_in(const ParamValue& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  throw InputError("a Halide scalar must be a number");
}

double number_in(const halide_scalar_value_t& scalar, halide_type_t type) {
  const bool is_signed = type.code == halide_type_int;
  if (type.code == halide_type_float) {
    if (type.bits == 16) return std::bit_cast<Float16>(scalar.u.u16);
    // The shortest decimal form keeps 0.1f from being shown as 0.10000000149.
    return type.bits == 32 ? parse_number(fmt::to_string(scalar.u.f32)).value_or(scalar.u.f32)
                           : scalar.u.f64;
  }
  if (type.bits <= 8) return is_signed ? scalar.u.i8 : scalar.u.u8;
  if (type.bits == 16) return is_signed ? scalar.u.i16 : scalar.u.u16;
  if (type.bits == 32) return is_signed ? static_cast<double>(scalar.u.i32) : scalar.u.u32;
  return is_signed ? static_cast<double>(scalar.u.i64) : static_cast<double>(scalar.u.u64);
}

halide_scalar_value_t scalar_for(const halide_filter_argument_t& argument,
                                 const ParamValues& params) {
  const auto found = params.find(argument.name);
  if (found == params.end()) {
    if (argument.scalar_def != nullptr) return *argument.scalar_def;
    throw InputError(
        fmt::format("the generator's input {} is no parameter, and has no default", argument.name));
  }
  const double number = number_in(found->second);
  halide_scalar_value_t scalar;
  if (argument.type.code != halide_type_float) {
    // Every platform here is little-endian, so this also sets the narrower integers.
    scalar.u.i64 = static_cast<std::int64_t>(number);
  } else if (argument.type.bits == 16) {
    scalar.u.u16 = Float16(number).bits;
  } else if (argument.type.bits == 32) {
    scalar.u.f32 = static_cast<float>(number);
  } else {
    scalar.u.f64 = number;
  }
  return scalar;
}

}  // namespace pixbench
