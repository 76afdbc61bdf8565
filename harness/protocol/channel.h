#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "harness/base/descriptor.h"

namespace pixbench {

/// Sends and receives lines of text, with attached file descriptors, over a Unix socket.
class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  [[nodiscard]] int socket() const { return socket_.get(); }

  /// Returns false if the other end has closed.
  [[nodiscard]] bool send(std::string line, const std::vector<int>& files = {}) const;

  /// Waits for more bytes. Returns false if the other end has closed. Throws `InputError` if a line
  /// exceeds 16 MiB.
  bool receive();

  /// Returns the next complete line, if one has arrived.
  std::optional<std::string> take_line();

  [[nodiscard]] bool has_unread_bytes() const { return !received_.empty(); }

  std::vector<Descriptor> take_files() { return std::exchange(files_, {}); }

 private:
  Descriptor socket_;
  std::string received_;
  std::size_t searched_ = 0;
  std::vector<Descriptor> files_;
};

}  // namespace pixbench
