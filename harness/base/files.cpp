#include "harness/base/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <random>
#include <system_error>

#include <boost/locale/encoding_utf.hpp>
#include <fmt/format.h>

#include <pixbench/error.h>

#include "harness/base/descriptor.h"

namespace pixbench {
namespace {

namespace fs = std::filesystem;

/// The name is random, because containers that share a folder may have the same process ID.
fs::path temporary_beside(const fs::path& path) {
  return path.parent_path() /
         fmt::format(".{}.{:08x}.tmp", path.filename().string(), std::random_device()());
}

/// `shown` is the name that the user knows.
void write_bytes(const fs::path& path, const std::string& content, const fs::path& shown) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "wbe"),
                                                             std::fclose);
  if (!file || std::fwrite(content.data(), 1, content.size(), file.get()) != content.size() ||
      std::fflush(file.get()) != 0) {
    throw InputError(fmt::format("cannot write {}: {}", shown.string(), std::strerror(errno)));
  }
}

struct RemovedAtExit {
  fs::path path;
  ~RemovedAtExit() { unlink(path.c_str()); }
};

}  // namespace

void make_folder(const fs::path& folder) {
  std::error_code cause;
  fs::create_directories(folder, cause);
  if (cause)
    throw InputError(
        fmt::format("cannot make the folder '{}': {}", folder.string(), cause.message()));
}

void require_writable_folder(const fs::path& folder, const std::vector<std::string>& names) {
  make_folder(folder);
  const RemovedAtExit probe{temporary_beside(folder / "probe")};
  write_bytes(probe.path, "probe", folder);
  for (const std::string& name : names) {
    if (fs::is_directory(folder / name))
      throw InputError(fmt::format("cannot write {}: it is a folder", (folder / name).string()));
  }
}

void replace_file(const fs::path& path, const std::function<void(const fs::path&)>& write) {
  const RemovedAtExit temporary{temporary_beside(path)};
  write(temporary.path);
  // Some file systems report a full disk only on fsync, and a power cut must not leave an empty
  // file.
  const Descriptor written(open(temporary.path.c_str(), O_RDONLY | O_CLOEXEC));
  if (fsync(written.get()) != 0)
    throw InputError(fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
  std::error_code cause;
  fs::rename(temporary.path, path, cause);
  if (cause) throw InputError(fmt::format("cannot write {}: {}", path.string(), cause.message()));
}

void write_file(const fs::path& path, const std::string& content) {
  replace_file(path, [&](const fs::path& temporary) { write_bytes(temporary, content, path); });
}

std::string read_file(const fs::path& path) {
  const auto failure = [&](const std::string& cause) {
    return InputError(fmt::format("cannot read {}: {}", path.string(), cause));
  };
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (file.get() < 0 || fstat(file.get(), &status) != 0) throw failure(std::strerror(errno));
  const auto require_within_limit = [&](std::uintmax_t size) {
    if (size > largest_file_bytes) throw failure("it is larger than the limit of 256 MB");
  };
  require_within_limit(status.st_size);
  std::string content;
  content.reserve(status.st_size);
  // A pipe has no size, so this reads until the end.
  for (std::array<char, 1 << 16> block; true;) {
    const ssize_t count = read(file.get(), block.data(), block.size());
    if (count == 0) return content;
    if (count < 0) throw failure(std::strerror(errno));
    require_within_limit(content.size() + count);
    content.append(block.data(), count);
  }
}

std::string read_text_file(const fs::path& path) { return as_utf8(read_file(path)); }

std::string as_utf8(std::string bytes) {
  const bool big_endian = bytes.starts_with("\xfe\xff");
  if (!big_endian && !bytes.starts_with("\xff\xfe")) return bytes;
  std::u16string units(bytes.size() / 2, 0);
  if (big_endian) {
    swab(bytes.data(), units.data(), 2 * std::ssize(units));
  } else {
    std::memcpy(units.data(), bytes.data(), 2 * units.size());
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

}  // namespace pixbench
