#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <elfutils/libdw.h>

namespace pixbench {

/// Where an instruction is in the program's own source. What was inlined from a library's header
/// counts as part of the line that called it.
struct SourcePlace {
  /// The inlined functions, from the outermost inwards. Lambdas have no name, and are left out.
  std::vector<std::string> inlined;
  /// This is empty if there is no debug information.
  std::string file;
  int line = 0;
  /// The compiler and its flags, as the compilation unit states them. It lives as long as the
  /// DWARF.
  std::string_view producer;
};

/// Looks addresses up in a file's DWARF, and reads each compilation unit only once.
class DebugInfo {
 public:
  /// `dwarf` must outlive this object.
  explicit DebugInfo(Dwarf* dwarf) : dwarf_(dwarf) {}

  /// `function_start` is the address of the symbol that holds `address`.
  SourcePlace place_of(std::uint64_t address, std::uint64_t function_start);

 private:
  struct InlinedRange {
    std::uint64_t end = 0;
    int depth = 0;
    Dwarf_Die call{};
  };
  /// The key is the start of the range.
  using InlinedRanges = std::multimap<std::uint64_t, InlinedRange>;

  void index(Dwarf_Die parent, const std::string& scope, int depth, InlinedRanges& ranges);
  [[nodiscard]] std::string name_of(Dwarf_Die call) const;

  Dwarf* dwarf_;
  /// The keys of these two maps are offsets of DWARF entries.
  std::map<Dwarf_Off, InlinedRanges> units_;
  std::unordered_map<Dwarf_Off, std::string> scopes_;
};

}  // namespace pixbench
