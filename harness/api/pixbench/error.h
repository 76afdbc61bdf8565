#pragma once

#include <stdexcept>

namespace pixbench {

/// An error that the user can fix, such as a bad flag, parameter or file. The command exits with
/// status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Thrown when this machine cannot run a case, for example because it lacks the device or the
/// memory. The case is reported as skipped, not as failed.
class Unavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace pixbench
