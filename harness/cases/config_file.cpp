#include "harness/cases/config_file.h"

#include <algorithm>
#include <string_view>

#include <fmt/format.h>
#include <toml++/toml.h>

#include "harness/base/files.h"

namespace pixbench {
namespace {

using Flags = std::map<std::string, std::vector<std::string>>;

/// Returns the position after the TOML string that opens at `start`.
std::size_t end_of_string(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string triple(3, quote);
  const std::string closing =
      text.substr(start).starts_with(triple) ? triple : std::string(1, quote);
  std::size_t at = start + closing.size();
  while (at < text.size() && !text.substr(at).starts_with(closing))
    at += quote == '"' && text[at] == '\\' ? 2 : 1;
  // The text of a multi-line string may end in quotes.
  return closing == triple ? text.find_first_not_of(quote, at) : at + 1;
}

/// toml++ limits the nesting of values but not of dotted keys, and overflows the stack on a long
/// one.
void require_short_keys(std::string_view text) {
  constexpr int most_parts = 16;
  int parts = 1;
  for (std::size_t at = 0; (at = text.find_first_of("\"'#.,=\n", at)) != text.npos;) {
    const char mark = text[at];
    if (mark == '"' || mark == '\'') {
      at = end_of_string(text, at);
    } else if (mark == '#') {
      at = text.find('\n', at);
    } else {
      parts = mark == '.' ? parts + 1 : 1;
      ++at;
    }
    if (parts > most_parts) {
      throw InputError(fmt::format("line {}: a key may have at most {} dotted parts",
                                   1 + std::count(text.begin(), text.begin() + at, '\n'),
                                   most_parts));
    }
  }
}

std::vector<std::string> texts_of(const toml::node& node) {
  if (node.is_string()) return {node.value_or(std::string())};
  if (node.is_integer()) return {std::to_string(node.value_or(std::int64_t{}))};
  if (node.is_floating_point()) return {fmt::format("{}", node.value_or(0.0))};
  if (node.is_boolean()) return {node.value_or(false) ? "true" : "false"};
  std::vector<std::string> texts;
  if (const toml::array* array = node.as_array()) {
    for (const toml::node& element : *array) {
      for (const std::string& text : texts_of(element)) texts.push_back(text);
    }
  } else if (const toml::table* table = node.as_table()) {
    for (const auto& [key, value] : *table) {
      for (const std::string& text : texts_of(value))
        texts.push_back(fmt::format("{}={}", key.str(), text));
    }
  } else {
    throw InputError(
        fmt::format("line {}: no flag takes a date or a time", node.source().begin.line));
  }
  return texts;
}

void add_flags(const toml::table& table, Flags& flags) {
  const std::vector<std::string> commands{"apply", "bisect",  "build",   "check",   "compare",
                                          "gate",  "history", "list",    "profile", "report",
                                          "run",   "score",   "traffic", "tune"};
  for (const auto& [key, value] : table) {
    std::string name(key.str());
    if (value.is_table() && std::find(commands.begin(), commands.end(), name) != commands.end())
      continue;
    std::replace(name.begin(), name.end(), '_', '-');
    if (name == "config") {
      throw InputError(fmt::format("line {}: a config file cannot name another; copy its keys in",
                                   value.source().begin.line));
    }
    flags[name] = texts_of(value);
  }
}

}  // namespace

Flags read_config_file(const std::string& path, const std::string& command) {
  const std::string text = read_text_file(path);
  try {
    require_short_keys(text);
    const toml::table file = toml::parse(text);
    Flags flags;
    add_flags(file, flags);
    if (const toml::table* own = file[command].as_table()) add_flags(*own, flags);
    return flags;
  } catch (const toml::parse_error& error) {
    throw InputError(
        fmt::format("{}, line {}: {}", path, error.source().begin.line, error.description()));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}, {}", path, error.what()));
  }
}

}  // namespace pixbench
