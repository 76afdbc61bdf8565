#pragma once

#include <string>
#include <utility>
#include <vector>

#include "reports/page.h"
#include "reports/results.h"

namespace pixbench {

/// Names and values, for people.
using Facts = std::vector<std::pair<std::string, std::string>>;

/// The command, the machine and the build.
Facts facts_of(const Run& run);

Facts build_facts_of(const Source& source, const std::map<std::string, Build>& workers);

PageList fact_list(const Facts& facts);

}  // namespace pixbench
