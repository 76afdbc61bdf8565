#include "harness/profile/probe_channel.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <cstdlib>
#include <cstring>

#include <fmt/format.h>

#include "datasets/installation.h"

namespace pixbench {
namespace {

/// `LD_PRELOAD` cannot hold a path with a space or a colon, and this one has neither.
std::string path_for_others(const Descriptor& file) {
  return fmt::format("/proc/{}/fd/{}", getpid(), file.get());
}

std::string with_earlier_value(const char* name, const std::string& value) {
  const char* earlier = std::getenv(name);
  return fmt::format("{}={}{}{}", name, value, earlier != nullptr ? ":" : "",
                     earlier != nullptr ? earlier : "");
}

}  // namespace

ProbeChannel::ProbeChannel(std::int64_t period_ns, bool reports_spans)
    : file_(checked(memfd_create("pixbench-probe", MFD_CLOEXEC), "making the probe's file")) {
  const std::string path = installation_folder() / "lib/pixbench/libpixbench-probe.so";
  library_ = Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (library_.get() < 0)
    throw CannotProfile(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  checked(ftruncate(file_.get(), probe::settings_bytes), "making the probe's file");
  void* page =
      mmap(nullptr, probe::settings_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0);
  checked(page == MAP_FAILED ? -1 : 0, "mapping the probe's file");
  settings_ = new (page) probe::Settings{period_ns, reports_spans};
}

ProbeChannel::~ProbeChannel() { munmap(settings_, probe::settings_bytes); }

std::vector<std::string> ProbeChannel::environment() const {
  return {with_earlier_value("LD_PRELOAD", path_for_others(library_)),
          // AddressSanitizer otherwise insists on being the first library.
          with_earlier_value("ASAN_OPTIONS", "verify_asan_link_order=0"),
          fmt::format("{}={}", probe::file_variable, path_for_others(file_))};
}

void ProbeChannel::drain(Recording& recording) {
  const auto read_at = [&](std::int64_t offset, void* into, std::size_t bytes) {
    return pread(file_.get(), into, bytes, offset) == static_cast<ssize_t>(bytes);
  };
  for (probe::Record record{}; read_at(read_bytes_, &record, sizeof record);) {
    std::string stack(std::min<std::size_t>(record.stack_bytes, sampled_stack_bytes), '\0');
    constexpr auto record_bytes = static_cast<std::int64_t>(sizeof record);
    if (!read_at(read_bytes_ + record_bytes, stack.data(), stack.size())) break;
    read_bytes_ += record_bytes + record.stack_bytes;
    if (record.is_span) {
      recording.spans.push_back(
          {record.end_ns - record.duration_ns, record.end_ns, record.page_faults});
    } else {
      recording.samples.push_back({record.end_ns, record.duration_ns, record.process, record.thread,
                                   false, record.registers, std::move(stack)});
    }
  }
  // This frees the memory of what has been read.
  fallocate(file_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, probe::settings_bytes,
            read_bytes_ - probe::settings_bytes);
}

}  // namespace pixbench
