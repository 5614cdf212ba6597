#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "core/interval.hpp"
#include "source/records/snp_rows.hpp"

namespace windrow::matrix {

/// Says how far the partners of a SNP may lie.
struct Reach {
  std::int64_t bases = 0;
  /// Whether they share its window of that many bases, in place of lying within that distance.
  bool in_windows = false;

  /// Returns the last position of a partner.
  std::int64_t operator()(std::int64_t position) const {
    return in_windows ? ((position - 1) / bases + 1) * bases : position + bases;
  }
};

using SharedRows = std::shared_ptr<const SnpRows>;

/// Consecutive SNPs of a contig, followed by all the later ones that they reach.
struct Stretch {
  /// The SNPs of some rows from `begin` up to `end`.
  struct Slice {
    SharedRows rows;
    std::size_t begin;
    std::size_t end;
  };

  /// Copies a population's SNPs together, which is left to the worker that takes the stretch.
  [[nodiscard]] SnpRows rows_of(std::size_t population) const;

  std::size_t contig = 0;
  std::vector<std::vector<Slice>> slices;  ///< For each population.
  std::vector<std::size_t> own;  ///< How many SNPs of each population belong to the stretch itself.
  /// Whether these are SNPs whose pairs were found beforehand. It then has only its own.
  bool is_known = false;
};

/// Cuts the SNPs of several populations into stretches that workers can take one each. It holds
/// little more than one reach of them, and does not cut a window.
class StretchCutter {
 public:
  /// A stretch has about `most_pairs` pairs or fewer, unless one SNP or window has more.
  StretchCutter(Reach reach, std::size_t most_pairs, std::function<void(Stretch)> take)
      : reach_(reach), most_pairs_(most_pairs), take_(std::move(take)) {}

  /// Adds the next SNPs of each population. Any later ones of the contig lie beyond all of these.
  /// If there is one population, the pairs of its first `known` SNPs with later ones may have been
  /// found already. Those SNPs then make a stretch of their own.
  void add(std::size_t contig, const std::vector<SharedRows>& rows, std::size_t known = 0);
  /// Hands over what is left.
  void flush();

 private:
  /// A population's SNPs that are in no stretch yet.
  class Held {
   public:
    void add(const SharedRows& rows);
    [[nodiscard]] std::span<const std::int64_t> positions() const {
      return std::span(positions_).subspan(dropped_);
    }
    /// Returns how many of them lie at or before a position.
    [[nodiscard]] std::size_t count_to(std::int64_t position) const;
    [[nodiscard]] std::vector<Stretch::Slice> first(std::size_t count) const;
    void drop(std::size_t count);

   private:
    std::deque<Stretch::Slice> slices_;
    std::vector<std::int64_t> positions_;
    std::size_t dropped_ = 0;  ///< How many at the front of `positions_` are no longer held.
  };

  [[nodiscard]] std::int64_t next_end() const;
  void cut(bool contig_is_complete);

  Reach reach_;
  std::size_t most_pairs_;
  std::function<void(Stretch)> take_;
  std::size_t contig_ = 0;
  std::int64_t last_position_ = 0;
  std::vector<Held> held_;
  std::deque<Interval> known_;  ///< The positions of SNPs whose pairs have been found.
};

}  // namespace windrow::matrix
