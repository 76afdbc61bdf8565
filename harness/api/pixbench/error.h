#pragma once

#include <stdexcept>

namespace pixbench {

/// Something the user can put right: a flag, a parameter, a file. Commands exit with status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// This machine cannot run the case: it has no such device, or too little memory. That is a skip.
class Unavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace pixbench
