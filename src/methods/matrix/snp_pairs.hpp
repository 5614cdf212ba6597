#pragma once

// Linkage disequilibrium between the SNPs of one population.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/stop_check.hpp"
#include "methods/matrix/kernels.hpp"
#include "methods/matrix/pair_sums.hpp"
#include "source/records/snp_rows.hpp"

namespace windrow::matrix {

/// Gives the sums of pairs of SNPs, each of which is a count of the bits that two rows share.
class SnpPairs {
 public:
  /// `rows` are of `samples` without spare slots between them, and must outlive this. They must
  /// have no polyploids.
  SnpPairs(const SnpRows& rows, std::uint32_t samples, bool phased, Kernels kernels);

  /// Calls `visit(i, j, sums)` for each SNP i below `count` and each later SNP j whose position is
  /// at most `reach(position of i)`, in that order. `reach` must not decrease. Pairs that are not
  /// defined are left out.
  template <class Reach, class Visit>
  void for_each(std::size_t count, Reach reach, Visit visit) {
    const auto end_of = [&](std::size_t snp) {
      return rows_.count_to(reach(rows_.snps[snp].position));
    };
    for (std::size_t first = 0; first < count; first += BitPanels::kRows) {
      check_for_stop();
      const std::size_t end = std::min(first + BitPanels::kRows, count);
      count_panel(first, end_of(end - 1));
      for (std::size_t i = first; i < end; ++i) {
        for (std::size_t j = i + 1, last = end_of(i); j < last; ++j) {
          const PairSums sums = sums_at(i, j, (i - first) * stride_ + j - first);
          if (sums.is_defined()) visit(i, j, sums);
        }
      }
    }
  }

 private:
  /// Counts the pairs of the panel that starts with SNP `first` and the SNPs from there to `end`.
  void count_panel(std::size_t first, std::size_t end);

  [[nodiscard]] PairSums sums_at(std::size_t i, std::size_t j, std::size_t cell) const {
    if (!has_marks_) return {n_, totals_[i], totals_[j], squares_[i], squares_[j], xy_[cell]};
    const std::int64_t x = x_[cell];
    const std::int64_t y = y_[cell];
    if (phased_) return {both_[cell], x, y, x, y, xy_[cell]};
    return {both_[cell] / 2, x, y, x + x_twos_[cell], y + y_twos_[cell], xy_[cell]};
  }

  const SnpRows& rows_;
  bool phased_;
  bool has_marks_;
  Kernels kernels_;

  BitPanels copies_;
  BitPanels swapped_;  ///< For doses: with each sample's two copies exchanged.
  BitPanels called_;   ///< With marks: the copies that are called.
  BitPanels twos_;     ///< For doses with marks: both bits of the samples of dose 2.

  // Without marks, these hold for every pair.
  std::int64_t n_;
  std::vector<std::int64_t> totals_;
  std::vector<std::int64_t> squares_;

  // The counts of the current panel.
  std::size_t stride_ = 0;
  std::vector<std::uint32_t> xy_;
  std::vector<std::uint32_t> both_;
  std::vector<std::uint32_t> x_;
  std::vector<std::uint32_t> y_;
  std::vector<std::uint32_t> x_twos_;
  std::vector<std::uint32_t> y_twos_;
};

}  // namespace windrow::matrix
