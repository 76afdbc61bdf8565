#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include <elfutils/libdwfl.h>

#include "harness/profile/debug_info.h"

namespace pixbench {

class Binary;

/// A function as the linker knows it. Its address is the one in the file.
struct Symbol {
  const Binary* binary = nullptr;
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  /// A function without a name is called `FILE+0xOFFSET`.
  std::string name;
  bool has_name = true;
  /// True for the standard libraries, the system and the harness, whose time counts for the caller.
  bool is_runtime = false;
};

/// What is known about one address.
struct Location {
  const Symbol* symbol = nullptr;
  SourcePlace source;
};

using DwflSession = std::unique_ptr<Dwfl, decltype(&dwfl_end)>;

/// Returns a session in which a module's name is the path of its file, or `[vdso]`.
DwflSession begin_dwfl_session();

/// An executable or a shared library.
class Binary {
 public:
  explicit Binary(std::string path);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string file_name() const;
  /// Returns the linker's hash of the file, in hexadecimal, or nothing.
  [[nodiscard]] std::string build_id() const;
  /// Returns the compilers that the file's `.comment` section names.
  [[nodiscard]] std::string compilers() const;

  /// The result lives as long as this object.
  const Location& locate(std::uint64_t address);

  /// Returns null if no function holds the address.
  [[nodiscard]] const Symbol* symbol_at(std::uint64_t address) const;
  /// Returns the name of the section that holds the address, or nothing.
  [[nodiscard]] std::string_view section_at(std::uint64_t address) const;
  [[nodiscard]] std::string_view code_of(const Symbol& symbol) const;

 private:
  struct Section {
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;
    std::string name;
    std::string_view content;
  };

  void read_sections(Elf* elf);
  void read_symbols();
  const Symbol& add_unnamed(std::uint64_t address, std::uint64_t bytes);

  std::string path_;
  bool is_runtime_;
  DwflSession session_;
  Dwfl_Module* module_ = nullptr;
  /// libdwfl adds this to the file's addresses.
  std::uint64_t bias_ = 0;
  std::vector<Section> sections_;
  std::map<std::uint64_t, Symbol> symbols_;
  std::optional<DebugInfo> debug_info_;
  std::uint64_t debug_bias_ = 0;
  std::unordered_map<std::uint64_t, Location> locations_;
};

/// Reads each file once, however many processes load it.
class Binaries {
 public:
  Binary& at(const std::string& path) { return files_.try_emplace(path, path).first->second; }

 private:
  std::map<std::string, Binary> files_;
};

}  // namespace pixbench
