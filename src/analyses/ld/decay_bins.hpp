#pragma once

// The part of `ld decay` that a GPU does. It sums the pairs that have an *inner* SNP: one whose
// partners all lie in its own batch. The few SNPs near a batch's ends go to the CPU, which joins
// them to those of the next batch.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/fixed_point.hpp"
#include "methods/matrix/pair_tiles.hpp"

namespace windrow::linkage {

/// What the kernel must know of a SNP.
struct DecaySnp {
  std::uint32_t position;  ///< It wraps around, which leaves short distances right.
  std::uint32_t is_inner;
};

/// The common SNPs of one population in a batch.
struct DecayList {
  matrix::PairList pairs;
  std::vector<DecaySnp> snps{};
};

struct DecayBin {
  SplitSum r2;
  std::uint64_t pairs = 0;
};

/// Has one thread add the pairs of SNP `i` with the SNPs of tile `right`, which end before `end`.
WINDROW_HD void add_pairs_to_bins(const matrix::PairTiles& tiles, const std::uint32_t* cells,
                                  const DecaySnp* snps, std::uint32_t i, std::uint32_t right,
                                  std::uint32_t end, std::uint32_t bin_bp, DecayBin* bins) {
  const DecaySnp own = snps[i];
  std::uint32_t bin = 0;
  DecayBin open;
  const auto close_bin = [&] {
    if (open.pairs == 0) return;
    open.r2.add_to_shared(bins[bin].r2);
    add_shared(bins[bin].pairs, open.pairs);
    open = {};
  };
  tiles.for_each_partner(i, right, end, cells, [&](std::uint32_t j, const matrix::PairSums& sums) {
    if ((own.is_inner | snps[j].is_inner) == 0) return;
    const std::uint32_t its_bin = (snps[j].position - own.position - 1) / bin_bp;
    if (its_bin != bin) close_bin();
    bin = its_bin;
    open.r2 += SplitSum::of(to_fixed(sums.r2()));
    ++open.pairs;
  });
  close_bin();
}

/// Returns `bins` bins for each list, one list after another. Throws GpuError.
std::vector<DecayBin> sum_decay_on_gpu(const DeviceRows& device, std::span<const DecayList> lists,
                                       std::uint32_t bin_bp, std::uint32_t bins);

}  // namespace windrow::linkage
