// Puts users' text into Markdown so that it stays text.

#pragma once

#include <cstddef>
#include <string>

namespace pixbench {

/// GitHub limits a comment to 65,536 characters. This leaves room for the closing lines.
inline constexpr std::size_t most_markdown_bytes = 64'000;

/// Formats text as inline code, the only place where GitHub does not interpret links, mentions,
/// emoji or HTML.
std::string code(const std::string& text);

std::string code_cell(const std::string& text);

/// The block is indented, to go under a list item.
std::string code_block(const std::string& text);

}  // namespace pixbench
