#include "harness/engines/traffic/kernel_catalog.h"

#include <fcntl.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <memory>
#include <string_view>
#include <tuple>

#include <boost/core/demangle.hpp>
#include <fmt/format.h>
#include <gelf.h>

#include "harness/base/descriptor.h"
#include "harness/engines/traffic/occupancy.h"
#include "harness/profile/function_names.h"

namespace pixbench {
namespace {

using ElfHandle = std::unique_ptr<Elf, decltype(&elf_end)>;

// The occupancy is for this architecture, or else for the nearest that was compiled.
constexpr int preferred_architecture = 90;

/// The sections and symbols of an ELF file, whose texts live as long as its handle.
struct ElfContents {
  struct Section {
    std::string_view bytes;
    std::uint64_t size = 0;
  };
  std::map<std::string, Section> sections;
  std::vector<std::pair<std::string, GElf_Sym>> symbols;

  explicit ElfContents(Elf* elf) {
    std::size_t names = 0;
    if (elf == nullptr || elf_getshdrstrndx(elf, &names) != 0) return;
    const auto text = [&](std::size_t table, std::size_t offset) {
      const char* found = elf_strptr(elf, table, offset);
      return found == nullptr ? "" : found;
    };
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
      GElf_Shdr header{};
      if (gelf_getshdr(section, &header) == nullptr) continue;
      Section& entry = sections[text(names, header.sh_name)] = {{}, header.sh_size};
      Elf_Data* data = elf_getdata(section, nullptr);
      if (data == nullptr || data->d_buf == nullptr) continue;
      entry.bytes = {static_cast<const char*>(data->d_buf), data->d_size};
      GElf_Sym symbol{};
      for (int index = 0;
           header.sh_type == SHT_SYMTAB && gelf_getsym(data, index, &symbol) != nullptr; ++index)
        symbols.emplace_back(text(header.sh_link, symbol.st_name), symbol);
    }
  }
};

template <class Use>
void with_elf_file(const std::string& path, Use use) {
  elf_version(EV_CURRENT);
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const ElfHandle elf(elf_begin(file.get(), ELF_C_READ_MMAP, nullptr), elf_end);
  ElfContents contents(elf.get());
  use(contents);
}

template <class T>
T read_at(std::string_view bytes, std::size_t offset) {
  T value{};
  if (offset + sizeof value <= bytes.size())
    std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

/// A cubin's `.nv.info` section is a list of attributes, each with a format, a kind and a length.
std::vector<CompiledKernel> kernels_in_cubin(std::string_view image) {
  constexpr std::uint8_t with_payload = 4;
  constexpr std::uint8_t register_count = 0x2f;
  const auto header = read_at<Elf64_Ehdr>(image, 0);
  if (header.e_machine != EM_CUDA) return {};
  // CUDA 13 moved the architecture to the second byte of the flags.
  const auto architecture =
      static_cast<int>(header.e_flags >> (header.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0) & 0xff);
  std::string copy(
      image.substr(0, std::max(header.e_shoff + std::size_t{header.e_shnum} * header.e_shentsize,
                               header.e_phoff + std::size_t{header.e_phnum} * header.e_phentsize)));
  const ElfHandle elf(elf_memory(copy.data(), copy.size()), elf_end);
  ElfContents cubin(elf.get());
  const std::string_view info = cubin.sections[".nv.info"].bytes;
  std::vector<CompiledKernel> kernels;
  for (std::size_t at = 0; at < info.size();
       at +=
       4 + (read_at<std::uint8_t>(info, at) == with_payload ? read_at<std::uint16_t>(info, at + 2)
                                                            : 0)) {
    const auto symbol = read_at<std::uint32_t>(info, at + 4);
    if (read_at<std::uint8_t>(info, at + 1) != register_count || symbol >= cubin.symbols.size())
      continue;
    const std::string& name = cubin.symbols[symbol].first;
    auto shared_bytes = static_cast<std::int64_t>(cubin.sections[".nv.shared." + name].size);
    // From sm_90 on, the section starts with the kilobyte that the system takes.
    if (architecture >= 90) shared_bytes = std::max<std::int64_t>(0, shared_bytes - 1024);
    kernels.push_back({name, {architecture, read_at<std::int32_t>(info, at + 8), shared_bytes}});
  }
  return kernels;
}

std::map<std::uint64_t, HostFunction> functions_in(const std::string& program) {
  std::map<std::uint64_t, HostFunction> functions;
  with_elf_file(program, [&](const ElfContents& contents) {
    std::string file;
    for (const auto& [name, symbol] : contents.symbols) {
      if (GELF_ST_TYPE(symbol.st_info) == STT_FILE) file = name;
      if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC)
        functions[symbol.st_value] = {symbol.st_size, name,
                                      GELF_ST_BIND(symbol.st_info) == STB_LOCAL ? file : ""};
    }
  });
  return functions;
}

/// nvcc names an anonymous namespace after its file, as in `_7_blur_cu_`.
bool is_from_file(const std::string& symbol, std::string file) {
  file = file.substr(0, file.rfind(".cpp"));
  std::replace_if(
      file.begin(), file.end(), [](unsigned char letter) { return std::isalnum(letter) == 0; },
      '_');
  return symbol.find("_GLOBAL__N") == std::string::npos ||
         symbol.find(fmt::format("_{}_{}_", file.size(), file)) != std::string::npos;
}

}  // namespace

KernelCatalog::KernelCatalog(const std::vector<std::string>& programs) {
  for (const std::string& program : programs) {
    with_elf_file(program, [&](ElfContents& contents) {
      const std::string_view code = contents.sections[".nv_fatbin"].bytes;
      for (std::size_t at = 0; (at = code.find(ELFMAG, at)) != std::string::npos; ++at) {
        for (const CompiledKernel& kernel : kernels_in_cubin(code.substr(at)))
          compiled_.emplace(boost::core::demangle(kernel.symbol.c_str()), kernel);
      }
    });
  }
}

std::optional<KernelResources> KernelCatalog::resources_of(const HostFunction& function) const {
  std::multimap<int, KernelResources> by_distance;
  const auto [first, last] = compiled_.equal_range(boost::core::demangle(function.symbol.c_str()));
  for (auto entry = first; entry != last; ++entry) {
    const auto& [symbol, resources] = entry->second;
    if (is_from_file(symbol, function.file) && occupancy_of(resources.architecture, 1, 0, 0))
      by_distance.emplace(std::abs(2 * (resources.architecture - preferred_architecture) + 1),
                          resources);
  }
  if (by_distance.empty()) return std::nullopt;
  // Kernels of one name in two files cannot be told apart, which matters only if they differ.
  const KernelResources& nearest = by_distance.begin()->second;
  const auto is_alike = [&](const auto& entry) {
    return entry.second.registers == nearest.registers &&
           entry.second.static_shared_bytes == nearest.static_shared_bytes;
  };
  if (!std::all_of(by_distance.begin(), by_distance.upper_bound(by_distance.begin()->first),
                   is_alike))
    return std::nullopt;
  return nearest;
}

void KernelCatalog::describe(Traffic& traffic) {
  if (!functions_.contains(traffic.program))
    functions_[traffic.program] = functions_in(traffic.program);
  const std::map<std::uint64_t, HostFunction>& functions = functions_[traffic.program];
  for (KernelTraffic kernel : std::exchange(traffic.kernels, {})) {
    kernel.name =
        kernel.address == 0 ? "[no memory access]" : fmt::format("[{:#x}]", kernel.address);
    if (auto found = functions.upper_bound(kernel.address);
        kernel.address != 0 && found != functions.begin()) {
      if (const auto& [start, function] = *--found; kernel.address - start <= function.bytes) {
        kernel.address = start;
        kernel.name = function_name(function.symbol);
        kernel.resources = resources_of(function);
      }
    }
    if (auto& resources = kernel.resources)
      resources->occupancy =
          occupancy_of(resources->architecture, kernel.block_threads, resources->registers,
                       resources->static_shared_bytes + kernel.dynamic_shared_bytes)
              .value_or(0);
    const auto known =
        std::find_if(traffic.kernels.begin(), traffic.kernels.end(),
                     [&](const KernelTraffic& each) { return each.launches_like(kernel); });
    if (known == traffic.kernels.end()) {
      traffic.kernels.push_back(kernel);
    } else {
      known->blocks += kernel.blocks;
      known->counts.add(kernel.counts);
    }
  }
}

}  // namespace pixbench
