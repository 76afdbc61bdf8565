#include "harness/profile/function_names.h"

#include <cctype>
#include <string_view>

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/core/demangle.hpp>

namespace pixbench {
namespace {

constexpr std::size_t longest_template_arguments = 24;
constexpr std::size_t longest_function_name = 300;

/// Returns the position after the bracket that closes the one at `open`.
std::size_t end_of_group(std::string_view text, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < text.size(); ++at) {
    if (std::string_view("(<[").find(text[at]) != std::string_view::npos) ++depth;
    if (std::string_view(")>]").find(text[at]) != std::string_view::npos && --depth == 0)
      return at + 1;
  }
  return text.size();
}

/// Returns the position after the name of the operator that starts at `start`.
std::size_t end_of_operator(std::string_view text, std::size_t start) {
  if (text.substr(start).starts_with("()")) return start + 2;
  const bool is_word = text.substr(start).starts_with(' ');
  return std::min(text.size(), is_word ? text.find('(', start)
                                       : text.find_first_not_of("+-*/%^&|~!=<>,[]", start));
}

std::string shortened_name(std::string_view text) {
  constexpr std::string_view keyword = "operator";
  std::string name;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    std::size_t next = at + 1;
    if (rest.starts_with(keyword) && (name.empty() || name.back() == ':')) {
      next = end_of_operator(text, at + keyword.size());
      name += text.substr(at, next - at);
      if (text.substr(next).starts_with(" <")) ++next;
    } else if (rest[0] == '(' || rest[0] == '[') {
      next = end_of_group(text, at);
      for (const std::string_view qualifier : {" const", " volatile", " &&", " &"}) {
        if (text.substr(next).starts_with(qualifier)) next += qualifier.size();
      }
    } else if (rest[0] == '<') {
      next = end_of_group(text, at);
      name += next - at <= longest_template_arguments ? text.substr(at, next - at) : "<…>";
    } else if (rest[0] == ' ') {
      // What came before was the return type.
      if (rest.size() > 1) name.clear();
    } else {
      name += rest[0];
    }
    at = next;
  }
  return name;
}

/// Returns `T` for `std::_Function_handler<Signature, T>::_M_invoke`, and otherwise the text
/// itself.
std::string_view without_function_wrapper(std::string_view text) {
  constexpr std::string_view wrapper = "std::_Function_handler";
  if (!text.starts_with(wrapper)) return text;
  const std::size_t end = end_of_group(text, wrapper.size());
  for (std::size_t at = wrapper.size() + 1; at < end;) {
    if (text.substr(at).starts_with(", ")) {
      const std::string_view target = text.substr(at + 2, end - at - 3);
      // A pointer to a function has no name.
      return target.find(" (*)") == std::string_view::npos ? target : text;
    }
    at = text[at] == '(' || text[at] == '<' ? end_of_group(text, at) : at + 1;
  }
  return text;
}

}  // namespace

std::string function_name(const std::string& symbol) {
  std::string name = symbol;
  for (const char* suffix : {"@", ".cold", ".part", ".isra", ".constprop", ".lto_priv", ".llvm.",
                             ".localalias", "._omp_fn"}) {
    if (const std::size_t at = name.find(suffix); at != std::string::npos && at > 0) name.erase(at);
  }
  if (name.starts_with("_Z")) {
    name = boost::core::demangle(name.c_str());
    boost::erase_all(name, "(anonymous namespace)::");
    name = shortened_name(without_function_wrapper(name));
    boost::replace_all(name, "}::operator()", "}");
  }
  return name.size() <= longest_function_name ? name : name.substr(0, longest_function_name) + "…";
}

}  // namespace pixbench
