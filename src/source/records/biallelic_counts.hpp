#pragma once

#include <bit>
#include <cstddef>
#include <span>
#include <vector>

#include "source/records/site_batch.hpp"

namespace windrow {

/// Reads the populations' counts at the sites of a batch that have at most two bases. From a GPU it
/// fetches only the two numbers that such a count needs, so there AlleleCounts::paired and
/// AlleleCounts::heterozygotes are 0.
class BiallelicCounts {
 public:
  /// The batch must outlive it.
  BiallelicCounts(const SiteBatch& batch, std::size_t populations)
      : batch_(batch), row_(populations) {
    if (batch.device) fetched_ = batch.device->two_base_counts(populations);
  }

  /// The result is valid until the next call.
  std::span<const AlleleCounts> at(const Site& site) {
    if (!batch_.device) return batch_.counts_at(site).first(row_.size());
    const unsigned bases = site.seen & seen::kBases;
    // A base that the site lacks has no copies, so any place will do for it.
    const unsigned first = std::countr_zero(bases) % 4U;
    const unsigned other = std::countr_zero(bases & (bases - 1)) % 4U;
    const TwoBaseCounts* fetched = &fetched_[site.row * row_.size()];
    for (AlleleCounts& counts : row_) {
      const TwoBaseCounts two = *fetched++;
      counts.copies = {};
      counts.copies[other] = two.other;
      counts.copies[first] = two.first;
      counts.bases = (two.first > 0 ? 1U << first : 0) | (two.other > 0 ? 1U << other : 0);
    }
    return row_;
  }

 private:
  const SiteBatch& batch_;
  std::vector<AlleleCounts> row_;
  std::vector<TwoBaseCounts> fetched_;
};

}  // namespace windrow
