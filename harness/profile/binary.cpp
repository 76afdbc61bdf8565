#include "harness/profile/binary.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <set>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/auxv.h>

#include "harness/base/text.h"
#include "harness/platform/elf_file.h"
#include "harness/profile/function_names.h"

namespace pixbench {
namespace {

constexpr std::string_view vdso_name = "[vdso]";
constexpr std::uint64_t whole_address_space = std::uint64_t{1} << 47;

template <std::size_t Count>
bool starts_with_any(std::string_view text, const std::array<const char*, Count>& prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [&](const char* prefix) { return text.starts_with(prefix); });
}

bool is_runtime_library(std::string_view file_name) {
  return starts_with_any(
      file_name, std::array{"[vdso]", "ld-linux", "libc.so", "libc-2", "libm.so", "libm-2",
                            "libmvec", "libpthread", "libstdc++", "libc++", "libgcc_s", "libgomp",
                            "libomp", "libtbb", "libasan", "libubsan", "libpixbench-probe"});
}

bool is_runtime_function(std::string_view name) {
  return starts_with_any(name, std::array{"std::", "__gnu_cxx::", "operator new", "operator delete",
                                          "pixbench::ThreadPool::", "pixbench::CpuDevice::",
                                          "pixbench::run_in_parallel", "halide_do_"});
}

/// The kernel gives every process the same vDSO, so the driver's own stands in for the program's.
int open_module_file(Dwfl_Module* /*module*/, void** /*user*/, const char* name,
                     Dwarf_Addr /*base*/, char** file_name, Elf** elf) {
  if (name != vdso_name) {
    *file_name = strdup(name);
    return open(name, O_RDONLY | O_CLOEXEC);
  }
  static std::string image = [] {
    const auto* header = reinterpret_cast<const Elf64_Ehdr*>(getauxval(AT_SYSINFO_EHDR));
    if (header == nullptr) return std::string();
    return std::string(reinterpret_cast<const char*>(header),
                       header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr));
  }();
  *elf = elf_memory(image.data(), image.size());
  return -1;
}

}  // namespace

DwflSession begin_dwfl_session() {
  // libdwfl would otherwise wait for a server, to download debug information.
  unsetenv("DEBUGINFOD_URLS");
  static const Dwfl_Callbacks callbacks{.find_elf = open_module_file,
                                        .find_debuginfo = dwfl_standard_find_debuginfo};
  return {dwfl_begin(&callbacks), dwfl_end};
}

Binary::Binary(std::string path)
    : path_(std::move(path)),
      is_runtime_(is_runtime_library(file_name())),
      session_(begin_dwfl_session()) {
  module_ = dwfl_report_module(session_.get(), path_.c_str(), 0, whole_address_space);
  dwfl_report_end(session_.get(), nullptr, nullptr);
  Elf* elf = dwfl_module_getelf(module_, &bias_);
  if (elf == nullptr) return;
  read_sections(elf);
  read_symbols();
  if (Dwarf* dwarf = is_runtime_ ? nullptr : dwfl_module_getdwarf(module_, &debug_bias_))
    debug_info_.emplace(dwarf);
}

std::string Binary::file_name() const { return std::filesystem::path(path_).filename(); }

void Binary::read_sections(Elf* elf) {
  std::size_t names = 0;
  elf_getshdrstrndx(elf, &names);
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header{};
    const char* name = gelf_getshdr(section, &header) != nullptr
                           ? elf_strptr(elf, names, header.sh_name)
                           : nullptr;
    if (name == nullptr) continue;
    const bool is_loaded = (header.sh_flags & SHF_ALLOC) != 0;
    Section& kept =
        sections_.emplace_back(Section{header.sh_addr, is_loaded ? header.sh_size : 0, name});
    const Elf_Data* data = elf_rawdata(section, nullptr);
    if (data != nullptr && data->d_buf != nullptr)
      kept.content = {static_cast<const char*>(data->d_buf), data->d_size};
  }
}

void Binary::read_symbols() {
  for (int index = 1, count = dwfl_module_getsymtab(module_); index < count; ++index) {
    GElf_Sym entry{};
    GElf_Addr address = 0;
    const char* symbol =
        dwfl_module_getsym_info(module_, index, &entry, &address, nullptr, nullptr, nullptr);
    if (symbol == nullptr || GELF_ST_TYPE(entry.st_info) != STT_FUNC || entry.st_size == 0)
      continue;
    std::string name = function_name(symbol);
    const bool is_runtime = is_runtime_ || is_runtime_function(name);
    // Of several names for one function, the shortest is usually the public one.
    Symbol& kept = symbols_[address - bias_];
    if (kept.name.empty() || name.size() < kept.name.size())
      kept = {this, address - bias_, entry.st_size, std::move(name), true, is_runtime};
  }
  // The unwind tables of a stripped file still say where each function starts.
  if (const std::optional<ElfCode> code = read_elf_code(path_); code && code->stripped) {
    for (const ElfFunction& function : code->functions) {
      if (symbol_at(function.address) == nullptr) add_unnamed(function.address, function.bytes);
    }
  }
}

const Symbol& Binary::add_unnamed(std::uint64_t address, std::uint64_t bytes) {
  return symbols_[address] = {this,  address,
                              bytes, fmt::format("{}+{:#x}", file_name(), address),
                              false, is_runtime_ || section_at(address).starts_with(".plt")};
}

const Symbol* Binary::symbol_at(std::uint64_t address) const {
  const auto after = symbols_.upper_bound(address);
  if (after == symbols_.begin()) return nullptr;
  const Symbol& symbol = std::prev(after)->second;
  return address - symbol.address < symbol.bytes ? &symbol : nullptr;
}

const Location& Binary::locate(std::uint64_t address) {
  const auto [entry, is_new] = locations_.try_emplace(address);
  Location& location = entry->second;
  if (!is_new) return location;
  location.symbol = symbol_at(address);
  if (location.symbol == nullptr) location.symbol = &add_unnamed(address, 1);
  if (debug_info_) {
    const std::uint64_t shift = bias_ - debug_bias_;
    location.source = debug_info_->place_of(address + shift, location.symbol->address + shift);
  }
  return location;
}

std::string_view Binary::section_at(std::uint64_t address) const {
  for (const Section& section : sections_) {
    if (address - section.address < section.bytes) return section.name;
  }
  return {};
}

std::string_view Binary::code_of(const Symbol& symbol) const {
  for (const Section& section : sections_) {
    const std::uint64_t offset = symbol.address - section.address;
    if (offset < section.bytes && offset < section.content.size())
      return section.content.substr(offset, symbol.bytes);
  }
  return {};
}

std::string Binary::build_id() const {
  const unsigned char* bits = nullptr;
  GElf_Addr address = 0;
  const int bytes = std::max(0, dwfl_module_build_id(module_, &bits, &address));
  return fmt::format("{:02x}", fmt::join(std::span(bits, bytes), ""));
}

std::string Binary::compilers() const {
  std::set<std::string> names;
  for (const Section& section : sections_) {
    if (section.name != ".comment") continue;
    for (const std::string& name : split_at(std::string(section.content), '\0')) names.insert(name);
  }
  names.erase("");
  return fmt::format("{}", fmt::join(names, "; "));
}

}  // namespace pixbench
