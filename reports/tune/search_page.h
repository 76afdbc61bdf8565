#pragma once

#include <string>

#include "harness/model/search.h"

namespace pixbench {

/// Says in one sentence what the search found.
std::string search_headline(const Search& search);

/// Returns one page that needs no other file and no network.
std::string search_page(const Search& search);

}  // namespace pixbench
