// All reports share this wording of why a candidate is slower.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/model/verdict_sentence.h"
#include "reports/page.h"

namespace pixbench {

/// Returns the first lines of an explanation, each a sentence or two. Without one, the only line
/// says why there is none, and there is no line if `unexplained` is empty too.
std::vector<std::string> explanation_lines(const std::optional<Explanation>& explanation,
                                           const std::string& unexplained,
                                           const Quote& quote = std::identity());

/// Returns the data for the template `explanation.html`.
PageObject explanation_view(const std::optional<Explanation>& explanation,
                            const std::string& unexplained);

}  // namespace pixbench
