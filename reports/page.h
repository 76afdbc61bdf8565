#pragma once

#include <map>
#include <string>
#include <vector>

#include <kainjow/mustache.hpp>

namespace pixbench {

using PageData = kainjow::mustache::data;
using PageObject = kainjow::mustache::object;
using PageList = kainjow::mustache::list;

/// Returns the files of reports/templates by name. The build embeds them.
const std::map<std::string, std::string>& page_assets();

/// Fills in a Mustache template. `{{name}}` inserts HTML-escaped text, and `{{>name}}` includes
/// another file.
std::string render_page(const std::string& name, PageObject data);

inline PageList text_list(const std::vector<std::string>& texts) {
  return {texts.begin(), texts.end()};
}

/// Returns the text, or false if it is empty, so that a template's section can depend on it.
inline PageData if_any(const std::string& text) {
  return text.empty() ? PageData(false) : PageData(text);
}

}  // namespace pixbench
