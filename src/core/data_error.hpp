#pragma once

#include "windrow/error.hpp"

namespace windrow {

/// Damage in an input, stated as cause and remedy. The reader that knows the file and the line
/// catches it and adds them.
class DataError : public Error {
 public:
  using Error::Error;
};

}  // namespace windrow
