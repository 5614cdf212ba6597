#pragma once

// The genotypes of SNPs as rows of bits, for the analyses of the genotype matrix.
//
// A call with any missing copy is missing whole, and a SNP is a site whose other calls show exactly
// two bases. The counted base is the one that is listed later among REF and ALT. A call's dose,
// from 0 to 2, is twice its share of that base.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "source/records/plane_layout.hpp"
#include "source/records/site.hpp"

namespace windrow {

/// The first of the two bits of every sample in a word.
inline constexpr std::uint64_t kFirstBits = 0x5555555555555555U;

/// Given a word of SnpRows::marks, these two set the first bit of each sample that has the mark.
WINDROW_HD std::uint64_t missing_in(std::uint64_t marks) {
  return marks & kFirstBits;
}
WINDROW_HD std::uint64_t haploid_in(std::uint64_t marks) {
  return marks >> 1 & kFirstBits;
}

/// Given a word of SnpRows::copies, these two set the first bit of each sample of dose 1 or 2.
WINDROW_HD std::uint64_t dose_one_in(std::uint64_t copies) {
  return (copies ^ copies >> 1) & kFirstBits;
}
WINDROW_HD std::uint64_t dose_two_in(std::uint64_t copies) {
  return copies & copies >> 1 & kFirstBits;
}

/// Returns a code of two bits for each sample of a word: its dose, or 3 if it is marked as missing.
WINDROW_HD std::uint64_t dose_codes(std::uint64_t copies, std::uint64_t marks) {
  return dose_one_in(copies) | dose_two_in(copies) << 1 | 3 * missing_in(marks);
}

/// Returns the two bits of a slot. They are 0 in an empty row, as the marks of most SNPs are.
inline std::uint64_t bits_at(std::span<const std::uint64_t> row, std::size_t slot) {
  return row.empty() ? 0 : row[slot / kSamplesPerPlaneWord] >> slot % kSamplesPerPlaneWord * 2 & 3;
}
/// Sets those of a slot's two bits that are set in `bits`.
inline void set_bits_at(std::span<std::uint64_t> row, std::size_t slot, std::uint64_t bits) {
  row[slot / kSamplesPerPlaneWord] |= bits << slot % kSamplesPerPlaneWord * 2;
}

/// Calls `visit` with the slot of each sample whose first bit is set in word `word` of a row.
template <class Visit>
WINDROW_HD void for_each_slot(std::size_t word, std::uint64_t first_bits, Visit visit) {
  for (; first_bits != 0; first_bits &= first_bits - 1)
    visit(word * kSamplesPerPlaneWord + lowest_wide_bit(first_bits) / 2);
}

/// The calls of some samples at a SNP, added up.
struct DoseSum {
  double dose = 0;           ///< It is a whole number, unless there are polyploids.
  std::uint32_t called = 0;  ///< Samples.

  /// The frequency p of the counted base. It is NaN if no sample is called.
  [[nodiscard]] WINDROW_HD double frequency() const { return dose / (2.0 * called); }
  [[nodiscard]] WINDROW_HD bool varies() const { return dose > 0 && dose < 2.0 * called; }
  [[nodiscard]] double minor_frequency() const {
    return std::min(dose, 2.0 * called - dose) / (2.0 * called);
  }
  [[nodiscard]] bool is_common(double min_maf) const {
    return varies() && minor_frequency() >= min_maf;
  }
};

/// What is known of a SNP besides its bits.
struct Snp {
  std::int64_t position = 0;
  DoseSum sum{};           ///< Over all the samples of its row.
  std::uint32_t site = 0;  ///< Its place in SiteBatch::sites.
  /// The slot of an unphased heterozygote, if it has one.
  std::uint32_t unphased = PlaneLayout::kNone;
  Base counted = kNoBase;
  bool has_marks = false;  ///< Whether any call is missing or not diploid.

  /// Lists what a shard saves of it.
  static void fields(auto& self, auto& visit) {
    visit(self.position, self.sum.dose, self.sum.called, self.counted, self.has_marks);
  }
};

inline std::vector<std::int64_t> positions_of(std::span<const Snp> snps) {
  std::vector<std::int64_t> positions(snps.size());
  std::transform(snps.begin(), snps.end(), positions.begin(), std::mem_fn(&Snp::position));
  return positions;
}

/// A complete call of more than two copies. In the rows it is marked as missing.
struct PolyploidCall {
  std::uint32_t snp;
  std::uint32_t slot;
  std::uint16_t counted;  ///< Its copies of the counted base.
  std::uint16_t ploidy;

  [[nodiscard]] double dose() const { return 2.0 * counted / ploidy; }

  /// Lists what a shard saves of it.
  static void fields(auto& self, auto& visit) {
    visit(self.snp, self.slot, self.counted, self.ploidy);
  }
};

/// Consecutive SNPs, each with two rows that have two bits for every slot of a PlaneLayout.
struct SnpRows {
  std::size_t words = 0;  ///< In a row.
  std::vector<Snp> snps{};
  /// A bit is set for each copy of the counted base, in the order of the phase. A haploid's copy
  /// sets both of its bits, and a missing call none.
  std::vector<std::uint64_t> copies{};
  /// A sample's first bit says that its call is missing, and its second that it is haploid. The
  /// rows end with that of the last SNP which has marks.
  std::vector<std::uint64_t> marks{};
  std::vector<PolyploidCall> polyploids{};  ///< In the order of their SNPs.

  [[nodiscard]] std::size_t size() const { return snps.size(); }
  [[nodiscard]] std::span<const std::uint64_t> copies_of(std::size_t snp) const {
    return std::span(copies).subspan(snp * words, words);
  }
  /// The result is empty unless the SNP has marks.
  [[nodiscard]] std::span<const std::uint64_t> marks_of(std::size_t snp) const {
    if (!snps[snp].has_marks) return {};
    return std::span(marks).subspan(snp * words, words);
  }
  [[nodiscard]] std::span<const PolyploidCall> polyploids_of(std::size_t snp) const;
  [[nodiscard]] std::size_t bytes() const;
  /// Returns how many of the SNPs lie at or before a position.
  [[nodiscard]] std::size_t count_to(std::int64_t position) const {
    const auto is_reached = [position](const Snp& snp) { return snp.position <= position; };
    return static_cast<std::size_t>(std::partition_point(snps.begin(), snps.end(), is_reached) -
                                    snps.begin());
  }

  /// Adds a SNP with clear rows, and returns its row of `copies`.
  std::span<std::uint64_t> add(const Snp& snp);
  /// Gives the last SNP marks, and returns their row.
  std::span<std::uint64_t> mark_last();

  /// Adds a SNP of `from`, of whose rows it takes as many words as its own have, from `first_word`
  /// on. `sum` is that of the samples in those words.
  void add_part(const SnpRows& from, std::size_t snp, std::size_t first_word, DoseSum sum);
  /// Adds the SNPs of `from`, whose rows are as long, from number `begin` up to `end`.
  void append(const SnpRows& from, std::size_t begin, std::size_t end);
  void append(const SnpRows& from) { append(from, 0, from.size()); }

  /// Adds up the calls of the `samples` that have the words from `first_word` on.
  [[nodiscard]] DoseSum sum_of(std::size_t snp, std::size_t first_word,
                               std::uint32_t samples) const;
};

/// A sample's depths at the SNPs where it has one.
struct DepthSum {
  std::uint64_t reads = 0;
  std::uint64_t snps = 0;
};

}  // namespace windrow
