#include "reports/page.h"

#include <stdexcept>

#include "harness/base/text.h"

namespace pixbench {

std::string render_page(const std::string& name, PageObject data) {
  for (const auto& asset : page_assets())
    data[asset.first] = kainjow::mustache::partial([&asset] { return asset.second; });
  kainjow::mustache::mustache page(page_assets().at(name));
  const std::string text = page.render(PageData(data));
  if (!page.is_valid()) throw std::logic_error(name + ": " + page.error_message());
  return printable(text);
}

}  // namespace pixbench
