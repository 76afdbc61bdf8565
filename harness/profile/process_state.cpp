#include "harness/profile/process_state.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/platform/host.h"

namespace pixbench {
namespace {

std::vector<int> numbered_entries(const std::string& folder) {
  std::vector<int> numbers;
  std::error_code gone;
  for (std::filesystem::directory_iterator entry(folder, gone), end; !gone && entry != end;
       entry.increment(gone)) {
    if (const long number = std::strtol(entry->path().filename().c_str(), nullptr, 10); number > 0)
      numbers.push_back(static_cast<int>(number));
  }
  return numbers;
}

std::int64_t status_bytes(int process, const std::string& key) {
  return 1024 * std::strtoll(proc_field(fmt::format("/proc/{}/status", process), key).c_str(),
                             nullptr, 10);
}

}  // namespace

std::vector<int> processes_in_group(int group) {
  std::vector<int> processes = numbered_entries("/proc");
  std::erase_if(processes, [&](int process) { return getpgid(process) != group; });
  return processes;
}

std::vector<int> threads_of(int process) {
  return numbered_entries(fmt::format("/proc/{}/task", process));
}

std::vector<LoadedFile> loaded_files(int process) {
  std::vector<LoadedFile> files;
  LoadedFile current;
  std::ifstream maps(fmt::format("/proc/{}/maps", process));
  for (std::string line; std::getline(maps, line);) {
    std::istringstream fields(line);
    LoadedFile mapping;
    std::uint64_t offset = 0;
    char dash = 0;
    std::string access, device, inode;
    fields >> std::hex >> mapping.start >> dash >> mapping.end >> access >> offset >> device >>
        inode >> std::ws;
    if (!std::getline(fields, mapping.path)) continue;
    // A small file maps its first page more than once.
    if (mapping.path != current.path) current = offset == 0 ? mapping : LoadedFile();
    if (current.path.empty() || access[2] != 'x') continue;
    current.end = mapping.end;
    if (!files.empty() && files.back().start == current.start) files.pop_back();
    files.push_back(current);
  }
  return files;
}

std::int64_t page_faults_of(int process) {
  const std::string line = first_line_of(fmt::format("/proc/{}/stat", process));
  // The program's name, in parentheses, may contain spaces.
  const std::vector<std::string> fields = split_at(line.substr(line.rfind(')') + 1), ' ');
  constexpr std::size_t minor_faults = 8;
  constexpr std::size_t major_faults = 10;
  if (fields.size() <= major_faults) return 0;
  return std::stoll(fields[minor_faults]) + std::stoll(fields[major_faults]);
}

std::int64_t private_bytes_of(int process) { return status_bytes(process, "RssAnon"); }

std::int64_t peak_private_bytes_of(int process) {
  return std::max(private_bytes_of(process), status_bytes(process, "VmHWM") -
                                                 status_bytes(process, "RssFile") -
                                                 status_bytes(process, "RssShmem"));
}

void reset_peak_memory(int process) {
  std::ofstream(fmt::format("/proc/{}/clear_refs", process)) << "5";
}

}  // namespace pixbench
