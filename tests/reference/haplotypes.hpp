#pragma once

// Haplotype statistics from their definitions, by comparing every pair of haplotypes.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "windrow/haplo.hpp"

namespace windrow::reference {

using Haplotypes = std::vector<std::string>;  ///< Each has a '0' or '1' for each marker.

/// One contig.
struct Panel {
  std::vector<std::int64_t> positions;
  std::vector<double> centimorgans;  ///< Empty without a map.
  Haplotypes haplotypes;
};

double alt_frequency(const Haplotypes& haplotypes, std::size_t marker);
bool reaches_maf(const Haplotypes& haplotypes, std::size_t marker, double maf);
Panel without_rare(const Panel& panel, double maf);
Haplotypes carriers(const Haplotypes& haplotypes, std::size_t marker, char allele);

/// The share of pairs that are identical from `core` through each marker; NaN without a pair.
std::vector<double> ehh(const Haplotypes& haplotypes, std::size_t core);

/// The share of pairs that are identical from marker `first` through `last`.
double homozygosity(const Haplotypes& haplotypes, std::size_t first, std::size_t last);

struct Ihh {
  double ihh1 = 0;
  double ihh0 = 0;
  std::string note = ".";
};

/// Of ALT and REF or, for XP-EHH, of the first `query` haplotypes and the rest.
Ihh ihh(const Panel& panel, std::size_t core, std::size_t query, const IhhRequest& request);

/// The number of distinct haplotypes, H1, H12, H123 and H2/H1.
std::vector<double> garud(const Haplotypes& haplotypes, std::size_t first, std::size_t count);

}  // namespace windrow::reference
