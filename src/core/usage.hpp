#pragma once

#include "windrow/error.hpp"

namespace windrow {

/// Throws UsageError unless `holds`.
inline void require_usage(bool holds, const char* message) {
  if (!holds) throw UsageError(message);
}

}  // namespace windrow
