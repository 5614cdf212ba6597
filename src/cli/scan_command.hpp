#pragma once

#include "cli/job.hpp"
#include "cli/option.hpp"
#include "windrow/scan.hpp"

namespace windrow::cli {

/// Every option of `windrow scan`.
void add_scan_options(OptionSet& options, JobOptions& job, ScanRequest& request);

}  // namespace windrow::cli
