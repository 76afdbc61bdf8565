#pragma once

#include <pixbench/error.h>

namespace pixbench {

/// Declines a case from within a kernel, for code that tests its preconditions only when it runs.
class Declined : public Unavailable {
 public:
  using Unavailable::Unavailable;
};

}  // namespace pixbench
