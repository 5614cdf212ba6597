#pragma once

// The sums of pairs of SNPs on a GPU, which gets them from products of tiles (tile_products.hpp).
// A SNP's row has a code for each haplotype, or for each sample's dose.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "methods/matrix/pair_sums.hpp"
#include "methods/matrix/tile_products.hpp"
#include "source/records/device_rows.hpp"
#include "source/records/snp_rows.hpp"

namespace windrow::matrix {

/// Some SNPs of a batch whose bits are on a GPU, and which of them pair up in one population.
struct PairList {
  std::uint32_t first_word = 0;  ///< Where the population's samples start in a row.
  std::uint32_t samples = 0;
  bool phased = false;
  bool has_marks = false;
  std::vector<std::uint32_t> rows{};  ///< The Site::row of each SNP.
  /// Each SNP pairs with the later ones up to this number, which must not decrease.
  std::vector<std::uint32_t> ends{};

  /// Adds the ends of the next SNPs, which are those of a contig and lie at these positions.
  void add_ends(std::span<const std::int64_t> positions, std::int64_t max_distance_bp) {
    const std::size_t first = ends.size();
    std::size_t end = 0;
    for (const std::int64_t position : positions) {
      while (end < positions.size() && positions[end] <= position + max_distance_bp) ++end;
      ends.push_back(static_cast<std::uint32_t>(first + end));
    }
  }
};

/// The pairs of the SNPs of one tile with those of the same tile or a later one.
struct TilePair {
  std::uint32_t left;
  std::uint32_t right;
};

/// Returns those that hold any pair of the list.
inline std::vector<TilePair> tile_pairs_of(const PairList& list) {
  std::vector<TilePair> pairs;
  for (std::uint32_t left = 0; std::size_t{left} * kTileRows < list.ends.size(); ++left) {
    const std::size_t last = std::min<std::size_t>((left + 1) * kTileRows, list.ends.size()) - 1;
    for (std::uint32_t right = left; right * kTileRows < list.ends[last]; ++right)
      pairs.push_back({left, right});
  }
  return pairs;
}

/// Says which pairs of SNPs are linked: see Pruner. It has a bit for each cell of the pairs of
/// tiles that `tile_pairs_of` gives.
struct Links {
  explicit Links(const PairList& list) {
    const std::vector<TilePair> pairs = tile_pairs_of(list);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      if (pairs[i].left == pairs[i].right) first_pair.push_back(i);
    }
    first_pair.push_back(pairs.size());
  }

  /// The number of words in `bits`, once it is filled.
  [[nodiscard]] std::size_t words() const { return first_pair.back() * kTileRows; }

  void set(std::size_t i, std::size_t j) {
    bits[place_of(i, j / kTileRows)] |= std::uint64_t{1} << j % kTileRows;
  }

  /// Returns the first SNP from `j` on to which SNP `i` is linked, or nothing.
  [[nodiscard]] std::optional<std::size_t> next(std::size_t i, std::size_t j) const {
    const std::size_t left = i / kTileRows;
    const std::size_t end = left + first_pair[left + 1] - first_pair[left];
    for (; j / kTileRows < end; j += kTileRows - j % kTileRows) {
      const std::uint64_t later = bits[place_of(i, j / kTileRows)] >> j % kTileRows;
      if (later != 0) return j + lowest_wide_bit(later);
    }
    return std::nullopt;
  }

  std::vector<std::size_t> first_pair;  ///< For each tile on the left, and then their end.
  std::vector<std::uint64_t> bits;  ///< For each pair of tiles, a word for each SNP on the left.

 private:
  [[nodiscard]] std::size_t place_of(std::size_t i, std::size_t right) const {
    return (first_pair[i / kTileRows] + right - i / kTileRows) * kTileRows + i % kTileRows;
  }
};

/// Fills in the links of a list's pairs whose r² is above `max_r2`. Throws GpuError.
void link_on_gpu(const DeviceRows& device, const PairList& list, double max_r2, Links& links);

/// The rows of a PairList as codes, and their products.
struct PairTiles {
  static constexpr std::uint32_t kCells = kTileRows * kTileRows;

  /// The operands. Only the first is needed without marks, and the last only for doses.
  enum Kind : std::uint8_t { kValues, kCalled, kTwos, kKinds };
  /// The products, in the order in which they come to be needed.
  enum Product : std::uint8_t { kXY, kBoth, kX, kY, kXTwos, kYTwos };

  /// The sum of a SNP's values, and of their squares.
  struct Totals {
    std::uint32_t values;
    std::uint32_t squares;
  };

  SnpBits snps;
  std::uint32_t first_word;
  std::uint32_t samples;
  bool phased;
  bool has_marks;
  std::array<CodeTiles, kKinds> operands{};
  Totals* totals = nullptr;  ///< For each SNP. They start as zeros.

  [[nodiscard]] WINDROW_HD unsigned kinds() const { return !has_marks ? 1 : phased ? 2 : 3; }
  [[nodiscard]] WINDROW_HD unsigned products() const { return !has_marks ? 1 : phased ? 4 : 6; }
  [[nodiscard]] WINDROW_HD std::uint32_t steps() const {
    // The two haplotypes of 16 samples take two whole words.
    const std::uint32_t words = (samples + kCodesInHalfWord - 1) / kCodesInHalfWord;
    return ((phased ? 2 * words : words) + kStepWords - 1) / kStepWords;
  }

  /// Has one thread write one 32-bit word of a row. Rows beyond the last SNP get zeros.
  WINDROW_HD void write_codes(std::uint32_t snp, std::uint32_t word) const {
    constexpr auto kFirst = static_cast<std::uint32_t>(kFirstBits);
    const std::uint32_t part = phased ? word / 2 : word;
    std::array<std::uint32_t, kKinds> codes{};
    if (snp < snps.count && part * kCodesInHalfWord < samples) {
      const auto half_of = [&](const std::uint64_t* row) {
        return static_cast<std::uint32_t>(row[first_word + part / 2] >> part % 2 * 32);
      };
      const std::uint32_t copies = half_of(snps.copies_of(snp));
      const std::uint32_t marks = half_of(snps.marks_of(snp));
      const std::uint32_t left = samples - part * kCodesInHalfWord;
      std::uint32_t called = kFirst & ~marks;
      if (left < kCodesInHalfWord) called &= (1U << 2 * left) - 1;
      // A haploid has no second haplotype.
      if (phased && word % 2 == 1) called &= ~(marks >> 1);
      const std::uint32_t twos = phased ? 0 : copies & copies >> 1 & called;
      const std::uint32_t ones = (phased ? copies >> word % 2 : copies ^ copies >> 1) & called;
      codes = {ones | twos << 1, called, twos};
      if (!has_marks && (ones | twos) != 0) {
        bump(totals[snp].values, count_bits(ones) + 2 * count_bits(twos));
        bump(totals[snp].squares, count_bits(ones) + 4 * count_bits(twos));
      }
    }
    WINDROW_UNROLL
    for (unsigned kind = 0; kind < kKinds; ++kind) {
      if (kind < kinds()) operands[kind].at(snp, word) = codes[kind];
    }
  }

  /// Has a warp write one of the products of a pair of tiles. `cells` has kCells for each product,
  /// with a row for each SNP on the right.
  template <class Warp>
  WINDROW_HD void multiply(Warp warp, TilePair pair, unsigned product, std::uint32_t* cells) const {
    const auto operand = [&](Product with_values, Product with_twos) -> const CodeTiles& {
      if (product == kXY || product == with_values) return operands[kValues];
      return operands[product == with_twos ? kTwos : kCalled];
    };
    multiply_tiles<false>(
        warp, operand(kX, kXTwos).tile(pair.left), operand(kY, kYTwos).tile(pair.right), steps(),
        nullptr, [own = cells + product * kCells](unsigned i, unsigned j, std::uint32_t sum) {
          own[j * kTileRows + i] = sum;
        });
  }

  /// Returns the sums of two SNPs, given the `cells` of their pair of tiles.
  [[nodiscard]] WINDROW_HD PairSums sums_of(std::uint32_t i, std::uint32_t j,
                                            const std::uint32_t* cells) const {
    const auto cell = [&](Product product) -> std::int64_t {
      return cells[product * kCells + j % kTileRows * kTileRows + i % kTileRows];
    };
    if (!has_marks) {
      return {std::int64_t{samples} * (phased ? 2 : 1),
              totals[i].values,
              totals[j].values,
              totals[i].squares,
              totals[j].squares,
              cell(kXY)};
    }
    const std::int64_t x = cell(kX);
    const std::int64_t y = cell(kY);
    if (phased) return {cell(kBoth), x, y, x, y, cell(kXY)};
    return {cell(kBoth), x, y, x + 2 * cell(kXTwos), y + 2 * cell(kYTwos), cell(kXY)};
  }

  /// Calls `visit(j, sums)` for the SNPs of tile `right` that follow SNP `i` and come before `end`,
  /// unless the pair has no r².
  template <class Visit>
  WINDROW_HD void for_each_partner(std::uint32_t i, std::uint32_t right, std::uint32_t end,
                                   const std::uint32_t* cells, Visit visit) const {
    for (std::uint32_t j = right * kTileRows; j < (right + 1) * kTileRows && j < end; ++j) {
      if (j <= i) continue;
      if (const PairSums sums = sums_of(i, j, cells); sums.is_defined()) visit(j, sums);
    }
  }

  /// Returns the word of Links::bits for those pairs.
  [[nodiscard]] WINDROW_HD std::uint64_t links_of(std::uint32_t i, std::uint32_t right,
                                                  std::uint32_t end, const std::uint32_t* cells,
                                                  double max_r2) const {
    std::uint64_t links = 0;
    for_each_partner(i, right, end, cells, [&](std::uint32_t j, const PairSums& sums) {
      if (sums.r2() > max_r2) links |= std::uint64_t{1} << j % kTileRows;
    });
    return links;
  }
};

}  // namespace windrow::matrix
