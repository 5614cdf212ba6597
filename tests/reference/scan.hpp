#pragma once

#include <string>

#include "windrow/scan.hpp"

/// The slow, obvious twin of `windrow::scan`, written from the definitions. It shares no code with
/// the library, keeps every call of every base in memory, and trusts its input.
namespace windrow::reference {

struct Result {
  std::string table;
  ScanSummary summary;  ///< Without reasons for skipping or byte counts.
};

/// Inputs are text VCFs or alignments, and the population table is tab-separated.
Result scan(const ScanRequest& request);

}  // namespace windrow::reference
