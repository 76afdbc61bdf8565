#include "harness/cases/config_file.h"

#include <algorithm>

#include <fmt/format.h>
#include <toml++/toml.h>

#include "harness/base/files.h"

namespace pixbench {
namespace {

using Flags = std::map<std::string, std::vector<std::string>>;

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
  const std::vector<std::string> commands{"list", "check",   "run",     "gate",  "apply",
                                          "tune", "compare", "history", "report"};
  for (const auto& [key, value] : table) {
    std::string name(key.str());
    if (value.is_table() && std::find(commands.begin(), commands.end(), name) != commands.end())
      continue;
    std::replace(name.begin(), name.end(), '_', '-');
    flags[name] = texts_of(value);
  }
}

}  // namespace

Flags read_config_file(const std::string& path, const std::string& command) {
  const std::string text = read_text_file(path);
  try {
    const toml::table file = toml::parse(text);
    Flags flags;
    add_flags(file, flags);
    if (const toml::table* own = file[command].as_table()) add_flags(*own, flags);
    return flags;
  } catch (const toml::parse_error& error) {
    throw InputError(
        fmt::format("{}, line {}: {}", path, error.source().begin.line, error.description()));
  }
}

}  // namespace pixbench
