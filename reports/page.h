#pragma once

#include <map>
#include <string>
#include <vector>

#include <kainjow/mustache.hpp>

namespace pixbench {

using PageData = kainjow::mustache::data;
using PageObject = kainjow::mustache::object;
using PageList = kainjow::mustache::list;

/// The files of reports/templates by name, which the build embeds.
const std::map<std::string, std::string>& page_assets();

/// Fills in a Mustache template. `{{name}}` is escaped, so text stays text, and `{{>name}}` is
/// another file.
std::string render_page(const std::string& name, PageObject data);

inline PageList text_list(const std::vector<std::string>& texts) {
  return {texts.begin(), texts.end()};
}

/// False for empty text, so that a template's section can depend on it.
inline PageData if_any(const std::string& text) {
  return text.empty() ? PageData(false) : PageData(text);
}

}  // namespace pixbench
