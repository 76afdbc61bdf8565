#include "reports/page.h"

#include <memory>
#include <stdexcept>

#include <glib.h>

namespace pixbench {

std::string render_page(const std::string& name, PageObject data) {
  data["style"] = page_asset("style.css");
  data["script"] = page_asset("tables.js");
  kainjow::mustache::mustache page(page_asset(name));
  const std::string html = page.render(PageData(data));
  if (!page.is_valid()) throw std::logic_error(name + ": " + page.error_message());
  const std::unique_ptr<char, decltype(&g_free)> valid(
      g_utf8_make_valid(html.data(), std::ssize(html)), g_free);
  return valid.get();
}

}  // namespace pixbench
