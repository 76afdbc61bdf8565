#include "harness/platform/elf_file.h"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <string_view>

#include <elf.h>

namespace pixbench {
namespace {

// The functions below throw `std::out_of_range` for an offset that leads outside the file.

template <class T>
T value_at(std::string_view bytes, std::uint64_t offset) {
  const std::string_view part = bytes.substr(offset, sizeof(T));
  if (part.size() < sizeof(T)) throw std::out_of_range("ELF record");
  T value;
  std::memcpy(&value, part.data(), part.size());
  return value;
}

template <class T>
std::vector<T> table_of(std::string_view bytes) {
  std::vector<T> table(bytes.size() / sizeof(T));
  for (std::size_t i = 0; i < table.size(); ++i) table[i] = value_at<T>(bytes, i * sizeof(T));
  return table;
}

std::string string_at(std::string_view strings, std::uint64_t offset) {
  const std::string_view rest = strings.substr(offset);
  return std::string(rest.substr(0, rest.find('\0')));
}

/// Reads only the parts that are asked for, because debug information can fill gigabytes.
class ElfReader {
 public:
  explicit ElfReader(const std::filesystem::path& path)
      : file_bytes_(std::filesystem::file_size(path)), file_(path, std::ios::binary) {}

  std::string read(std::uint64_t offset, std::uint64_t count) {
    if (offset > file_bytes_ || count > file_bytes_ - offset) throw std::out_of_range("ELF part");
    std::string bytes(count, '\0');
    file_.seekg(static_cast<std::streamoff>(offset));
    file_.read(bytes.data(), static_cast<std::streamsize>(count));
    return bytes;
  }

  std::string read(const Elf64_Shdr& section) { return read(section.sh_offset, section.sh_size); }

 private:
  std::uint64_t file_bytes_;
  std::ifstream file_;
};

std::vector<ElfFunction> functions_in_symbols(std::string_view symbols, std::string_view names) {
  std::vector<ElfFunction> functions;
  for (const Elf64_Sym& symbol : table_of<Elf64_Sym>(symbols)) {
    if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_size == 0) continue;
    functions.push_back({symbol.st_value, symbol.st_size, string_at(names, symbol.st_name),
                         ELF64_ST_BIND(symbol.st_info) != STB_LOCAL});
  }
  return functions;
}

/// A record of `.eh_frame` starts with its length and a word that is 0 unless it describes a
/// function. On 64-bit Linux the function's relative address and its size follow, in 32 bits each.
std::vector<ElfFunction> functions_in_frames(std::string_view frames, std::uint64_t address) {
  std::vector<ElfFunction> functions;
  for (std::uint64_t offset = 0; offset < frames.size();) {
    const std::uint64_t length = value_at<std::uint32_t>(frames, offset);
    if (length > 0 && value_at<std::uint32_t>(frames, offset + 4) != 0) {
      functions.push_back({address + offset + 8 + value_at<std::int32_t>(frames, offset + 8),
                           value_at<std::uint32_t>(frames, offset + 12)});
    }
    offset += 4 + length;
  }
  return functions;
}

std::vector<std::string> needed_libraries(std::string_view dynamic, std::string_view names) {
  std::vector<std::string> libraries;
  for (const Elf64_Dyn& entry : table_of<Elf64_Dyn>(dynamic)) {
    if (entry.d_tag == DT_NEEDED) libraries.push_back(string_at(names, entry.d_un.d_val));
  }
  return libraries;
}

std::optional<ElfCode> code_of(ElfReader file) {
  const auto header = value_at<Elf64_Ehdr>(file.read(0, sizeof(Elf64_Ehdr)), 0);
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64)
    return std::nullopt;
  const auto sections =
      table_of<Elf64_Shdr>(file.read(header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr)));
  const std::string names = file.read(sections.at(header.e_shstrndx));
  const auto find = [&](std::string_view name) -> const Elf64_Shdr* {
    const auto found = std::find_if(sections.begin(), sections.end(), [&](const Elf64_Shdr& each) {
      return string_at(names, each.sh_name) == name;
    });
    return found == sections.end() ? nullptr : &*found;
  };
  const Elf64_Shdr* text = find(".text");
  if (text == nullptr) return std::nullopt;

  ElfCode code{.alignment = text->sh_addralign, .entry_point = header.e_entry, .stripped = true};
  if (const Elf64_Shdr* symbols = find(".symtab")) {
    code.stripped = false;
    code.functions =
        functions_in_symbols(file.read(*symbols), file.read(sections.at(symbols->sh_link)));
  } else if (const Elf64_Shdr* frames = find(".eh_frame")) {
    code.functions = functions_in_frames(file.read(*frames), frames->sh_addr);
  }
  std::erase_if(code.functions, [&](const ElfFunction& function) {
    return function.address < text->sh_addr || function.address - text->sh_addr >= text->sh_size;
  });
  std::sort(code.functions.begin(), code.functions.end(),
            [](const ElfFunction& a, const ElfFunction& b) { return a.address < b.address; });
  if (const Elf64_Shdr* dynamic = find(".dynamic"))
    code.libraries =
        needed_libraries(file.read(*dynamic), file.read(sections.at(dynamic->sh_link)));
  return code;
}

}  // namespace

std::optional<ElfCode> read_elf_code(const std::filesystem::path& path) {
  try {
    return code_of(ElfReader(path));
  } catch (const std::out_of_range&) {
    return std::nullopt;
  } catch (const std::filesystem::filesystem_error&) {
    return std::nullopt;
  }
}

}  // namespace pixbench
