#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace pixbench {

#if defined(__x86_64__)
inline constexpr std::size_t register_count = 17;
inline constexpr std::size_t stack_pointer_register = 7;
#else
inline constexpr std::size_t register_count = 33;
inline constexpr std::size_t stack_pointer_register = 31;
#endif

/// The general registers in DWARF's numbering, followed by the program counter.
using Registers = std::array<std::uint64_t, register_count>;

/// A sample holds this much of its thread's stack. Callers beyond it are left out of the profile.
inline constexpr std::size_t sampled_stack_bytes = 16 << 10;

}  // namespace pixbench
