#pragma once

#include <string>

#include <pixbench/suite.h>

namespace pixbench {

/// Says what limits the check of an algorithm. It is empty if a reference that someone wrote judges
/// every pixel.
std::string check_sentence(const SuiteInfo& suite, const Tolerance& tolerance);

std::string tolerance_text(const Tolerance& tolerance);

}  // namespace pixbench
