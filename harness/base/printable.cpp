#include <algorithm>
#include <memory>

#include <glib.h>

#include "harness/base/text.h"

namespace pixbench {

std::string printable(std::string text) {
  const auto is_control = [](unsigned char c) {
    return (c < ' ' && c != '\n' && c != '\t') || c == 0x7f;
  };
  std::replace_if(text.begin(), text.end(), is_control, '?');
  // GLib aborts if it cannot allocate, so it copies only the text that needs it.
  if (g_utf8_validate(text.data(), std::ssize(text), nullptr) != 0) return text;
  const std::unique_ptr<char, decltype(&g_free)> valid(
      g_utf8_make_valid(text.data(), std::ssize(text)), g_free);
  return valid.get();
}

}  // namespace pixbench
