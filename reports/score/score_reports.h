#pragma once

#include <string>

#include "harness/model/score.h"

namespace pixbench {

std::string score_table(const Score& score);
std::string score_page(const Score& score);

/// Returns text such as "1234 ±2.1%".
std::string figure_text(const Figure& figure);

}  // namespace pixbench
