#pragma once

#include <cstdint>

#include "random.hpp"
#include "vcf.hpp"

namespace windrow::test {

enum class Layout {
  snps,
  all_sites,
  blocks,              ///< A gVCF.
  overlapping_blocks,  ///< Records also start inside blocks, and FORMAT may have LEN.
};

/// The defaults give complete, diploid, biallelic SNPs with GT alone. Reals are probabilities.
struct VcfShape {
  int samples = 12;  ///< Named s1, s2, ...
  int contigs = 2;   ///< Named chr1, chr2, ...
  int contig_bp = 2'000;
  int mean_gap_bp = 25;  ///< Between the records of `Layout::snps`.
  bool contig_lengths = true;
  Layout layout = Layout::snps;
  int ploidy = 2;              ///< 0: from 1 to 5, by call.
  double alt_frequency = 0.4;  ///< The most that a record has.
  double missing_calls = 0;
  double half_calls = 0;
  double extra_alleles = 0;  ///< More bases, `*` or an insertion in ALT.
  double split_sites = 0;
  double skipped_records = 0;  ///< Indels, symbolic alleles, failed filters, no GT.
  double rich_format = 0;      ///< Records with more keys than GT.
};

Vcf random_vcf(const VcfShape& shape, Random& random);

}  // namespace windrow::test
