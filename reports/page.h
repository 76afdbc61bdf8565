#pragma once

#include <string>
#include <string_view>

#include <kainjow/mustache.hpp>

namespace pixbench {

using PageData = kainjow::mustache::data;
using PageObject = kainjow::mustache::object;
using PageList = kainjow::mustache::list;

/// The content of a file in reports/html, which the build embeds.
std::string page_asset(const std::string& name);

/// Fills in a Mustache template from reports/html. `{{name}}` is escaped, so text stays text.
std::string render_page(const std::string& name, PageObject data);

/// False for empty text, so that a template's section can depend on it.
inline PageData if_any(const std::string& text) {
  return text.empty() ? PageData(false) : PageData(text);
}

}  // namespace pixbench
