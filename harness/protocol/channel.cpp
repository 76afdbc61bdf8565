#include "harness/protocol/channel.h"

#include <sys/socket.h>

#include <array>
#include <cstring>

#include <pixbench/error.h>

namespace pixbench {
namespace {

constexpr std::size_t most_files = 64;
constexpr std::size_t longest_line = std::size_t{16} << 20;

struct alignas(cmsghdr) Control {
  std::array<char, CMSG_SPACE(most_files * sizeof(int))> bytes{};
};

}  // namespace

bool Channel::send(std::string line, const std::vector<int>& files) const {
  if (files.size() > most_files)
    throw InputError("an algorithm may have at most 64 inputs and outputs");
  line += '\n';
  Control control;
  for (std::size_t sent = 0; sent < line.size();) {
    iovec part{&line[sent], line.size() - sent};
    msghdr message{.msg_iov = &part, .msg_iovlen = 1};
    if (sent == 0 && !files.empty()) {
      message.msg_control = control.bytes.data();
      message.msg_controllen = CMSG_SPACE(files.size() * sizeof(int));
      cmsghdr* header = CMSG_FIRSTHDR(&message);
      *header = {.cmsg_len = CMSG_LEN(files.size() * sizeof(int)),
                 .cmsg_level = SOL_SOCKET,
                 .cmsg_type = SCM_RIGHTS};
      std::memcpy(CMSG_DATA(header), files.data(), files.size() * sizeof(int));
    }
    const ssize_t count = TEMP_FAILURE_RETRY(sendmsg(socket_.get(), &message, MSG_NOSIGNAL));
    if (count < 0) return false;
    sent += count;
  }
  return true;
}

bool Channel::receive() {
  std::array<char, 16384> bytes{};
  Control control;
  iovec part{bytes.data(), bytes.size()};
  msghdr message{.msg_iov = &part,
                 .msg_iovlen = 1,
                 .msg_control = control.bytes.data(),
                 .msg_controllen = control.bytes.size()};
  const ssize_t count = TEMP_FAILURE_RETRY(recvmsg(socket_.get(), &message, MSG_CMSG_CLOEXEC));
  if (count <= 0) return false;
  if (const cmsghdr* header = CMSG_FIRSTHDR(&message)) {
    std::vector<int> numbers((header->cmsg_len - CMSG_LEN(0)) / sizeof(int));
    std::memcpy(numbers.data(), CMSG_DATA(header), numbers.size() * sizeof(int));
    for (const int number : numbers) files_.emplace_back(number);
  }
  received_.append(bytes.data(), count);
  if (received_.size() > longest_line) throw InputError("a line is longer than 16 MiB");
  return true;
}

std::optional<std::string> Channel::take_line() {
  const std::size_t end = received_.find('\n', searched_);
  searched_ = end == std::string::npos ? received_.size() : 0;
  if (end == std::string::npos) return std::nullopt;
  std::string line = received_.substr(0, end);
  received_.erase(0, end + 1);
  return line;
}

}  // namespace pixbench
