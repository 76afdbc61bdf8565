#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace pixbench {

struct ElfFunction {
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  /// This is the mangled name. It is empty in a stripped file.
  std::string name;
  /// Whether other source files can call it. It is false in a stripped file.
  bool external = false;
};

/// The layout of the `.text` section of an executable.
struct ElfCode {
  /// The linker gives the section the greatest alignment that any object file asks for.
  std::uint64_t alignment = 0;
  std::uint64_t entry_point = 0;
  bool stripped = false;
  /// They are in order of address. A stripped file has those that its unwind tables describe.
  std::vector<ElfFunction> functions;
  /// These are the shared libraries that the file names, such as `libc.so.6`.
  std::vector<std::string> libraries;
};

/// Returns nothing unless the file is a sound 64-bit ELF file with a `.text` section.
std::optional<ElfCode> read_elf_code(const std::filesystem::path& path);

}  // namespace pixbench
