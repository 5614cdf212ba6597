#pragma once

// Counts, for pairs of samples, the SNPs of each kind that kinship needs.
//
// A SNP is turned so that its commoner homozygote is the *usual* call. The other calls are the
// heterozygotes, the rare homozygotes and the missing calls. All that
// is needed follows from each sample's totals of those, and from how often two samples have them
// together. Most SNPs have so few that listing them beats comparing rows of bits.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "io/spill_file.hpp"
#include "methods/matrix/kernels.hpp"
#include "methods/matrix/sample_products.hpp"
#include "source/records/snp_rows.hpp"

namespace windrow::by_sample {

/// What two samples have at the SNPs where both are called.
struct PairCounts {
  std::uint32_t sites = 0;
  std::uint32_t hethet = 0;
  std::uint32_t ibs0 = 0;
  std::uint32_t first_hets = 0;
  std::uint32_t second_hets = 0;

  static void fields(auto& self, auto& visit) {
    visit(self.sites, self.hethet, self.ibs0, self.first_hets, self.second_hets);
  }
};

/// A call, as two bits.
enum Code : std::uint8_t { kUsual, kHeterozygote, kRareHomozygote, kMissing };

/// How many calls of each Code a sample has. Those of kUsual are not counted.
using CodeTotals = std::array<std::uint32_t, 4>;

/// Some SNPs in no particular order, each as a row of codes or as a list of its unusual calls.
struct CodedSnps {
  static constexpr std::uint32_t kEndOfList = ~0U;

  CodedSnps() = default;
  /// `rows` are of `samples` without spare slots between them.
  CodedSnps(const SnpRows& rows, std::size_t samples, const matrix::Kernels& kernels);

  std::vector<std::uint64_t> dense;  ///< The rows.
  /// The lists, in which an entry is four times a sample's number, plus its code.
  std::vector<std::uint32_t> entries;
};

/// Such SNPs, ordered by sample.
struct SampleBlock {
  /// `dense` and `lists` are as in CodedSnps, and a row of codes has `words`.
  SampleBlock(std::span<const std::uint64_t> dense, std::vector<std::uint32_t> lists,
              std::size_t words, const matrix::Kernels& kernels);
  SampleBlock() = default;

  /// A row for each sample, with a bit for each SNP at which its call is of that kind. `missing` is
  /// empty if no call is.
  matrix::BitPanels heterozygous, rare, missing, unusual;
  std::vector<std::uint32_t> entries;
  /// Where each sample's entries are: sample s has `places` from `starts[s]` up to `starts[s + 1]`.
  std::vector<std::uint32_t> starts, places;
  std::vector<CodeTotals> totals;  ///< They are not kept in a SpillFile.
};

/// A block that waits in a file.
class SpilledBlock {
 public:
  SpilledBlock(const SampleBlock& block, SpillFile& file);
  void read(const SpillFile& file, SampleBlock& block) const;

 private:
  std::size_t words_;
  std::array<SpillFile::Place<std::uint64_t>, 4> panels_;
  std::array<SpillFile::Place<std::uint32_t>, 3> lists_;
};

/// Returns the products that a GPU must sum for some SNPs. It does not turn them, which changes no
/// result, so there the rare homozygote is that of dose 2.
std::vector<matrix::SampleTerm> kinship_terms(bool has_missing);

/// Whether any of those terms was for missing calls.
bool has_missing_calls(const matrix::SampleProducts& products);

/// The counts of some consecutive samples with all later ones.
class PairStrip {
 public:
  static constexpr std::size_t kSamples = 64;

  /// `first` is a multiple of kSamples, and `slots` is the number of samples in a row of codes.
  PairStrip(std::size_t first, std::size_t slots);

  /// The memory that such a strip comes to take.
  static std::size_t bytes(std::size_t first, std::size_t slots, bool has_missing) {
    return kSamples * (slots - first) * sizeof(std::uint32_t) * (has_missing ? 5 : 2);
  }

  /// `has_missing` must be true if the block has a missing call.
  void add(const SampleBlock& block, bool has_missing, const matrix::Kernels& kernels);

  /// Adds its part of what `kinship_terms` have summed, and adds to its own samples' `totals`.
  void add(const matrix::SampleProducts& products, bool has_missing, std::span<CodeTotals> totals);

  /// Gives the counts of one of its samples with each later one. There have been `snps` in all, and
  /// `totals` has an entry for each sample.
  void read(std::size_t sample, std::uint32_t snps, std::span<const CodeTotals> totals,
            std::vector<PairCounts>& pairs) const;

 private:
  void make_room(bool has_missing);
  template <bool kHasMissing>
  void add_lists(const SampleBlock& block);

  std::size_t first_;
  std::size_t rows_;
  std::size_t columns_;  ///< One for each slot from `first_` on.
  std::vector<std::uint32_t> het_het_;
  /// A rare homozygote in either sample, beside an unusual call in the other. Two count twice.
  std::vector<std::uint32_t> rare_unusual_;
  /// These are empty until a call is missing.
  std::vector<std::uint32_t> het_missing_, missing_het_, missing_missing_;
};

}  // namespace windrow::by_sample
