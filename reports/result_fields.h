// The schema of `results.json` and the manual's table, both derived from the fields' declarations.

#pragma once

#include <string>

namespace pixbench {

/// Returns the content of results.schema.json.
std::string results_schema();

/// Returns the content of docs/result-fields.md.
std::string result_fields_page();

}  // namespace pixbench
