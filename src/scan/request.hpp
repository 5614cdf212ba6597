#pragma once

#include "windrow/scan.hpp"

namespace windrow {

/// Throws UsageError if a request is incomplete or out of range.
void check_request(const ScanRequest& request);

}  // namespace windrow
