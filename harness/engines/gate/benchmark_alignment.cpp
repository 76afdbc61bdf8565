// Even an aligned build has functions at other addresses: the cold parts of its own, the start-up
// code, and the static libraries of the compiler and of Google Benchmark. So each test here first
// picks out functions that must be the user's own.

#include "harness/engines/gate/benchmark_alignment.h"

#include <algorithm>
#include <array>
#include <string_view>

#include <boost/core/demangle.hpp>
#include <fmt/format.h>

namespace pixbench {
namespace {

constexpr std::uint64_t wanted_alignment = 64;
/// Without the flags a compiler aligns to this, or less. Cold code is not aligned at all.
constexpr std::uint64_t usual_alignment = 16;

bool is_aligned(const ElfFunction& function) { return function.address % wanted_alignment == 0; }

bool links_to(const ElfCode& code, std::string_view library) {
  return std::any_of(code.libraries.begin(), code.libraries.end(),
                     [&](const std::string& name) { return name.starts_with(library); });
}

/// GNU linkers put cold code before the entry point. Others leave it between the other functions,
/// where it seldom has even the usual alignment. The shortest functions include start-up code.
bool is_ordinary(const ElfCode& code, const ElfFunction& function) {
  return function.address > code.entry_point && function.address % usual_alignment == 0 &&
         function.bytes > usual_alignment && function.name.find(".cold") == std::string::npos;
}

/// Returns true for a name in Google Benchmark or in the C or C++ library.
bool is_library_name(const ElfCode& code, std::string_view name) {
  // A C function of a static C library looks like one of the user's.
  if (!name.starts_with("_Z")) return name.starts_with('_') || !links_to(code, "libc.");
  name.remove_prefix(std::min(name.find_first_not_of("ZNKVRO", 1), name.size()));
  // An identifier follows its length, and is reserved for the compiler if it starts with `_`.
  if (const std::size_t identifier = name.find_first_not_of("0123456789");
      identifier != std::string_view::npos && name[identifier] == '_')
    return !name.starts_with("12_GLOBAL__N_");
  // The letters mark `std`, thunks, guards, and the operators `new` and `delete`.
  constexpr std::array prefixes{"9benchmark", "S", "T", "G", "n", "d"};
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [&](const char* prefix) { return name.starts_with(prefix); });
}

/// Returns one of the unaligned functions if they are over a quarter of all, and at least `fewest`.
/// Without the flags, three quarters are.
const ElfFunction* many_unaligned(const std::vector<const ElfFunction*>& functions,
                                  std::size_t fewest) {
  std::vector<const ElfFunction*> unaligned = functions;
  std::erase_if(unaligned, [](const ElfFunction* function) { return is_aligned(*function); });
  return unaligned.size() >= fewest && 4 * unaligned.size() > functions.size() ? unaligned.front()
                                                                               : nullptr;
}

/// Looks at every function that takes a `benchmark::State&`, and then at the external functions,
/// since a kernel may be in a library with other flags.
const ElfFunction* unaligned_by_name(const ElfCode& code) {
  std::vector<const ElfFunction*> external;
  for (const ElfFunction& function : code.functions) {
    if (function.address < code.entry_point || is_library_name(code, function.name)) continue;
    if (function.name.ends_with("RN9benchmark5StateE") && !is_aligned(function)) return &function;
    if (function.external && is_ordinary(code, function)) external.push_back(&function);
  }
  return many_unaligned(external, 1);
}

/// The linker puts the user's object files before the libraries, so the first function is the
/// user's. The others are too, unless Google Benchmark or the C++ library is linked statically.
const ElfFunction* unaligned_by_position(const ElfCode& code) {
  std::vector<const ElfFunction*> functions;
  for (const ElfFunction& function : code.functions) {
    if (is_ordinary(code, function)) functions.push_back(&function);
  }
  if (!functions.empty() && !is_aligned(*functions.front())) return functions.front();
  const bool has_only_own_code = links_to(code, "libbenchmark.") &&
                                 (links_to(code, "libstdc++.") || links_to(code, "libc++."));
  // One function may be an arithmetic helper of the compiler.
  return has_only_own_code ? many_unaligned(functions, 2) : nullptr;
}

}  // namespace

std::optional<std::string> misalignment(const ElfCode& code) {
  if (code.alignment < wanted_alignment)
    return fmt::format("its .text section has an alignment of {}", code.alignment);
  const ElfFunction* function =
      code.stripped ? unaligned_by_position(code) : unaligned_by_name(code);
  if (function == nullptr) return std::nullopt;
  std::string name = code.stripped ? "a function" : function->name;
  if (name.starts_with("_Z")) name = boost::core::demangle(name.c_str());
  return fmt::format("{} starts at {:#x}", name, function->address);
}

std::optional<std::string> alignment_notice(const std::string& side, const std::string& path,
                                            const std::string& started) {
  constexpr const char* remedy =
      "Compile both sides, with the libraries that they time, with -falign-functions=64 "
      "-falign-loops=64, or link them to pixbench::aligned_code.";
  std::optional<ElfCode> code = read_elf_code(path);
  if (!code) code = read_elf_code(started);
  if (!code) {
    return fmt::format(
        "Whether the {}'s code is aligned is unknown, because {} leads to no readable ELF file. {}",
        side, path, remedy);
  }
  const std::optional<std::string> evidence = misalignment(*code);
  if (!evidence) return std::nullopt;
  return fmt::format(
      "The {}'s code is not aligned to {} bytes ({}), so an unrelated change can move a loop and "
      "change its time by tens of percent. {}",
      side, wanted_alignment, *evidence, remedy);
}

}  // namespace pixbench
