#pragma once

#include <string>
#include <vector>

#include "io/region_lines.hpp"
#include "io/regions.hpp"

namespace windrow {

/// The genes of a GFF3 or GTF file, from the current line on, as `read_regions` returns them.
/// Where a file marks no genes, the features that have no parent stand in for them.
std::vector<Region> read_genes(RegionLines& line, const std::string& feature);

}  // namespace windrow
