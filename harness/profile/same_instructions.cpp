// The code is not disassembled, which some libraries' licences forbid. Where the bytes differ, this
// asks only whether both sides hold a reference there, and to the same kind of thing.

#include "harness/profile/same_instructions.h"

#include <cstring>

namespace pixbench {
namespace {

constexpr std::size_t field_bytes = 4;

std::int32_t field_at(std::string_view code, std::size_t offset) {
  std::int32_t value = 0;
  std::memcpy(&value, &code[offset], sizeof value);
  return value;
}

/// Returns the name of the function or section that another function refers to, or nothing.
std::string target_name(const Symbol& from, std::uint64_t address) {
  const std::string_view section = from.binary->section_at(address);
  if (!section.starts_with(".text")) return std::string(section);
  const Symbol* target = from.binary->symbol_at(address);
  if (target == nullptr || target == &from) return "";
  if (!target->has_name) return "unnamed";
  // Only a function's own cold part is entered in the middle.
  return target->address == address || target->name == from.name ? target->name : "";
}

#if defined(__x86_64__)

/// Returns the name of what the four bytes at `offset` refer to, or nothing if they are no
/// reference.
std::string reference_at(const Symbol& function, std::string_view code, std::size_t offset) {
  const auto byte_before = [&](std::size_t distance) {
    return offset >= distance ? static_cast<unsigned char>(code[offset - distance]) : 0;
  };
  const bool is_branch = byte_before(1) == 0xE8 || byte_before(1) == 0xE9 ||
                         (byte_before(2) == 0x0F && (byte_before(1) & 0xF0) == 0x80);
  const bool is_relative_operand = (byte_before(1) & 0xC7) == 0x05;
  const std::int64_t value = field_at(code, offset);
  if (is_branch || is_relative_operand)
    return target_name(function, function.address + offset + field_bytes + value);
  // Only an executable at a fixed address holds absolute addresses.
  constexpr std::uint64_t lowest_fixed_address = 0x400000;
  return function.binary->section_at(lowest_fixed_address / 2).empty() &&
                 function.address >= lowest_fixed_address
             ? target_name(function, value)
             : "";
}

constexpr std::size_t field_alignment = 1;

#else

std::string reference_at(const Symbol& function, std::string_view code, std::size_t offset) {
  const auto instruction = static_cast<std::uint32_t>(field_at(code, offset));
  const auto is_adrp = [](std::uint32_t word) { return (word & 0x9F000000) == 0x90000000; };
  if ((instruction & 0x7C000000) == 0x14000000) {
    const std::int64_t distance = static_cast<std::int32_t>(instruction << 6) >> 4;
    return target_name(function, function.address + offset + distance);
  }
  if (is_adrp(instruction)) return "page in " + std::to_string(instruction & 31);
  // An add, a load or a store supplies the low bits of the page that an ADRP put in its register.
  if ((instruction & 0x7F800000) != 0x11000000 && (instruction & 0x3B000000) != 0x39000000)
    return "";
  for (std::size_t earlier = 0; earlier < offset; earlier += field_bytes) {
    const auto word = static_cast<std::uint32_t>(field_at(code, earlier));
    if (is_adrp(word) && (word & 31) == (instruction >> 5 & 31))
      return "offset in " + std::to_string(instruction & 0xFFC003FF);
  }
  return "";
}

constexpr std::size_t field_alignment = field_bytes;

#endif

}  // namespace

bool have_same_instructions(const Symbol& one, const Symbol& other) {
  if (one.binary == nullptr || other.binary == nullptr) return false;
  const std::string_view ours = one.binary->code_of(one);
  const std::string_view theirs = other.binary->code_of(other);
  if (ours.empty() || ours.size() != theirs.size()) return false;
  const auto is_same_reference = [&](std::size_t offset) {
    if (offset % field_alignment != 0 || offset + field_bytes > ours.size()) return false;
    const std::string target = reference_at(one, ours, offset);
    return !target.empty() && target == reference_at(other, theirs, offset);
  };
  for (std::size_t at = 0; at < ours.size();) {
    if (ours[at] == theirs[at]) {
      ++at;
      continue;
    }
    std::size_t start = at - std::min(at, field_bytes - 1);
    while (start <= at && !is_same_reference(start)) ++start;
    if (start > at) return false;
    at = start + field_bytes;
  }
  return true;
}

}  // namespace pixbench
