#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace pixbench::testing {

/// Tries a RapidCheck property on the same generated cases every time.
template <class Property>
void expect_property(int cases, Property property) {
  rc::detail::TestParams params;
  params.seed = 1;
  params.maxSuccess = cases;
  const rc::detail::TestResult result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata{}, params);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

/// Inside a property: a number from `least` to `greatest`.
inline std::int64_t any_from(std::int64_t least, std::int64_t greatest) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, greatest + 1));
}

}  // namespace pixbench::testing
