#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/system/descriptor.h"

namespace pixbench {

/// Lines of text, and the files that travel with them, on a Unix socket.
class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  [[nodiscard]] int socket() const { return socket_.get(); }

  /// False if the other end has gone.
  [[nodiscard]] bool send(std::string line, const std::vector<int>& files = {}) const;

  /// Waits for more bytes. False if the other end has gone. Throws `InputError` on an endless line.
  bool receive();

  /// The next line that has arrived whole.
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
