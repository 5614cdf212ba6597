#pragma once

#include <stdexcept>

namespace windrow {

/// Bad input or a failed run. The message names the file, the line, the cause and a remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A request that is wrong whatever the files hold, such as a window of no bases.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace windrow
