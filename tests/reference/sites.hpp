#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "records.hpp"

namespace windrow::reference {

/// Everything that the records say about one reference position.
struct Site {
  bool is_snp = false;
  char ref = 'A';  ///< Inside a block the base is not written, and any one will do.
  char ancestral = '.';
  std::vector<Call> calls;
};

/// Spreads the site records of one contig over the positions that they cover, merging those that
/// meet.
std::map<std::int64_t, Site> sites_of(const std::vector<const Record*>& records);

}  // namespace windrow::reference
