#include "harness/backends/halide/suite_file.h"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>
#include <toml++/toml.h>

#include "datasets/limits.h"
#include "harness/cases/names.h"
#include "harness/cases/value_parsing.h"

namespace pixbench {
namespace {

void require_known_keys(const toml::table& table, const std::vector<std::string>& keys) {
  for (const auto& [key, value] : table) {
    if (std::find(keys.begin(), keys.end(), key.str()) == keys.end())
      throw unknown_name("key", std::string(key.str()), keys);
  }
}

InputError wrong_form(const toml::node& node, const std::string& form) {
  return InputError(fmt::format("line {}: expected {}", node.source().begin.line, form));
}

double number_of(const toml::node& node) {
  if (node.is_boolean()) return node.value_or(false) ? 1 : 0;
  if (!node.is_number()) throw wrong_form(node, "a number");
  return node.value_or(0.0);
}

std::string text_of(const toml::node& node) {
  return node.is_string() ? node.value_or(std::string()) : fmt::to_string(number_of(node));
}

void add_values(const toml::node& node, bool is_nested, GivenInput& input) {
  const toml::array* list = node.as_array();
  if (list == nullptr) return input.options.values.push_back(number_of(node));
  if (list->empty()) throw wrong_form(node, "a list with values in it");
  if (is_nested && !list->front().is_array()) {
    if (input.row_length != 0 && input.row_length != std::ssize(*list))
      throw wrong_form(node, fmt::format("{} values in each row", input.row_length));
    input.row_length = std::ssize(*list);
  }
  for (const toml::node& element : *list) add_values(element, true, input);
}

GivenInput input_from(const toml::node& node, const std::filesystem::path& folder) {
  GivenInput input;
  const toml::node* file = node.is_string() ? &node : nullptr;
  if (const toml::table* table = node.as_table()) {
    require_known_keys(*table, {"file", "range"});
    file = table->get("file");
    if (const toml::node* range = table->get("range")) {
      const toml::array* ends = range->as_array();
      if (ends == nullptr || ends->size() != 2) throw wrong_form(*range, "[LEAST, GREATEST]");
      input.options.range = {number_of(ends->front()), number_of(ends->back())};
    }
  } else if (file == nullptr) {
    add_values(node, false, input);
  }
  if (file != nullptr && !file->is_string()) throw wrong_form(*file, "the path of an image file");
  if (file != nullptr) input.options.file = (folder / text_of(*file)).lexically_normal();
  return input;
}

SuiteFile suite_from(const toml::table& table, const std::filesystem::path& folder) {
  require_known_keys(table, {"size", "tolerance", "absolute_tolerance", "outliers", "inputs"});
  SuiteFile suite;
  if (const toml::node* size = table.get("size")) suite.size = parse_size(text_of(*size));
  if (const toml::node* share = table.get("tolerance"))
    suite.tolerance = parse_share("tolerance", text_of(*share), 1);
  if (const toml::node* error = table.get("absolute_tolerance"))
    suite.absolute_tolerance = number_of(*error);
  if (const toml::node* share = table.get("outliers"))
    suite.outliers = parse_share("outliers", text_of(*share), largest_outlier_share);
  const toml::node* inputs = table.get("inputs");
  if (inputs == nullptr) return suite;
  if (!inputs->is_table()) throw wrong_form(*inputs, "the table [inputs]");
  for (const auto& [name, node] : *inputs->as_table())
    suite.inputs[std::string(name.str())] = input_from(node, folder);
  return suite;
}

}  // namespace

SuiteFile parse_suite_file(const std::string& text, const std::string& path) {
  try {
    return suite_from(toml::parse(text), std::filesystem::path(path).parent_path());
  } catch (const toml::parse_error& error) {
    throw InputError(
        fmt::format("{}: line {}: {}", path, error.source().begin.line, error.description()));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path, error.what()));
  }
}

}  // namespace pixbench
