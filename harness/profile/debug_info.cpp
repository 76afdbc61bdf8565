#include "harness/profile/debug_info.h"

#include <algorithm>
#include <optional>
#include <string_view>

#include <dwarf.h>

#include "harness/profile/function_names.h"

namespace pixbench {
namespace {

constexpr int longest_origin_chain = 8;

std::string or_empty(const char* text) { return text != nullptr ? text : ""; }

bool is_library_header(std::string_view path) {
  constexpr std::array parts{"/usr/include/",      "/usr/lib/",      "/include/c++/",
                             "/lib/gcc/",          "/lib/clang/",    "/hwy/",
                             "/include/pixbench/", "/api/pixbench/", "/benchmark/benchmark.h"};
  return std::any_of(parts.begin(), parts.end(),
                     [&](const char* part) { return path.find(part) != std::string_view::npos; });
}

/// Clang writes no table of the units' addresses, which `dwarf_addrdie` would need.
std::optional<Dwarf_Die> unit_at(Dwarf* dwarf, std::uint64_t address) {
  Dwarf_Die unit{};
  for (Dwarf_CU* each = nullptr;
       dwarf_get_units(dwarf, each, &each, nullptr, nullptr, &unit, nullptr) == 0;) {
    if (dwarf_haspc(&unit, address) == 1) return unit;
  }
  return std::nullopt;
}

Dwarf_Word number_attribute(Dwarf_Die entry, unsigned int name) {
  Dwarf_Attribute attribute{};
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&entry, name, &attribute), &number);
  return number;
}

std::string calling_file(Dwarf_Die unit, const Dwarf_Die& call) {
  Dwarf_Files* files = nullptr;
  if (dwarf_getsrcfiles(&unit, &files, nullptr) != 0) return "";
  return or_empty(dwarf_filesrc(files, number_attribute(call, DW_AT_call_file), nullptr, nullptr));
}

}  // namespace

void DebugInfo::index(Dwarf_Die parent, const std::string& scope, int depth,
                      InlinedRanges& ranges) {
  Dwarf_Die entry{};
  for (int status = dwarf_child(&parent, &entry); status == 0;
       status = dwarf_siblingof(&entry, &entry)) {
    const int tag = dwarf_tag(&entry);
    if (tag == DW_TAG_namespace || tag == DW_TAG_class_type || tag == DW_TAG_structure_type) {
      const std::string name = or_empty(dwarf_diename(&entry));
      index(entry, name.empty() ? scope : scope + name.substr(0, name.find('<')) + "::", depth,
            ranges);
    } else if (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block) {
      // Only a function with external linkage has a mangled name, which includes its scope.
      if (tag == DW_TAG_subprogram && dwarf_hasattr(&entry, DW_AT_linkage_name) == 0)
        scopes_[dwarf_dieoffset(&entry)] = scope;
      index(entry, scope, depth, ranges);
    } else if (tag == DW_TAG_inlined_subroutine) {
      Dwarf_Addr base = 0, start = 0, end = 0;
      for (std::ptrdiff_t at = 0; (at = dwarf_ranges(&entry, at, &base, &start, &end)) > 0;)
        ranges.emplace(start, InlinedRange{end, depth, entry});
      index(entry, scope, depth + 1, ranges);
    }
  }
}

std::string DebugInfo::name_of(Dwarf_Die call) const {
  const std::string name = or_empty(dwarf_diename(&call));
  if (name.empty() || name.starts_with("operator()")) return "";
  Dwarf_Attribute attribute{};
  if (const char* symbol =
          dwarf_formstring(dwarf_attr_integrate(&call, DW_AT_linkage_name, &attribute)))
    return function_name(symbol);
  for (int step = 0; step < longest_origin_chain; ++step) {
    if (dwarf_attr(&call, DW_AT_abstract_origin, &attribute) == nullptr &&
        dwarf_attr(&call, DW_AT_specification, &attribute) == nullptr)
      break;
    dwarf_formref_die(&attribute, &call);
  }
  const auto scope = scopes_.find(dwarf_dieoffset(&call));
  return (scope != scopes_.end() ? scope->second : "") + name.substr(0, name.find('<'));
}

SourcePlace DebugInfo::place_of(std::uint64_t address, std::uint64_t function_start) {
  std::optional<Dwarf_Die> unit = unit_at(dwarf_, address);
  if (!unit) return {};
  const auto [indexed, is_new] = units_.try_emplace(dwarf_dieoffset(&*unit));
  InlinedRanges& ranges = indexed->second;
  if (is_new) index(*unit, "", 0, ranges);

  std::map<int, Dwarf_Die, std::greater<>> calls;
  for (auto range = ranges.lower_bound(function_start);
       range != ranges.end() && range->first <= address; ++range) {
    if (address < range->second.end) calls[range->second.depth] = range->second.call;
  }

  // Going outwards, `file` and `line` are those within each function in turn.
  Dwarf_Line* row = dwarf_getsrc_die(&*unit, address);
  std::string file = or_empty(dwarf_linesrc(row, nullptr, nullptr));
  int line = 0;
  dwarf_lineno(row, &line);
  SourcePlace place;
  Dwarf_Attribute attribute{};
  if (const char* producer = dwarf_formstring(dwarf_attr(&*unit, DW_AT_producer, &attribute)))
    place.producer = producer;
  const auto keep_if_innermost = [&] {
    if (!place.file.empty()) return;
    place.file = file;
    place.line = line;
  };
  for (auto& [depth, call] : calls) {
    if (!is_library_header(file)) {
      keep_if_innermost();
      if (std::string name = name_of(call); !name.empty())
        place.inlined.insert(place.inlined.begin(), std::move(name));
    }
    file = calling_file(*unit, call);
    line = static_cast<int>(number_attribute(call, DW_AT_call_line));
  }
  keep_if_innermost();
  return place;
}

}  // namespace pixbench
