#include "analyses/samples/pair_counts.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace windrow::by_sample {
namespace {

constexpr std::size_t kCodesInWord = kSamplesPerPlaneWord;

/// The matrices that a GPU sums.
enum GpuSum : std::uint8_t { kDoses, kHetHet, kHetMissing, kMissingHet, kMissingMissing, kGpuSums };

}  // namespace

std::vector<matrix::SampleTerm> kinship_terms(bool has_missing) {
  using enum matrix::Operand;
  std::vector<matrix::SampleTerm> terms{{dose_or_missing, dose_or_missing, kDoses},
                                        {heterozygous, heterozygous, kHetHet}};
  if (has_missing) {
    terms.insert(terms.end(), {{heterozygous, missing, kHetMissing},
                               {missing, heterozygous, kMissingHet},
                               {missing, missing, kMissingMissing}});
  }
  return terms;
}

bool has_missing_calls(const matrix::SampleProducts& products) {
  return products.has(kMissingMissing);
}

CodedSnps::CodedSnps(const SnpRows& rows, std::size_t samples, const matrix::Kernels& kernels) {
  // The pairs within a list of this length cost about as much as a row of bits.
  const std::size_t longest_list = samples / (kernels.counts_bits_at_once ? 40 : 12);
  const std::uint64_t last_word = kFirstBits >> 2 * (rows.words * kCodesInWord - samples);
  std::vector<std::uint64_t> codes(rows.words);
  for (std::size_t snp = 0; snp < rows.size(); ++snp) {
    const auto copies = rows.copies_of(snp);
    const auto marks = rows.marks_of(snp);
    const DoseSum& sum = rows.snps[snp].sum;
    const std::uint64_t turn = sum.dose > sum.called ? ~std::uint64_t{0} : 0;
    for (std::size_t word = 0; word < rows.words; ++word)
      codes[word] = dose_one_in(copies[word]) | dose_two_in(copies[word] ^ turn) << 1;
    codes.back() &= 3 * last_word;
    for (std::size_t word = 0; word < marks.size(); ++word)
      codes[word] |= 3 * missing_in(marks[word]);

    const std::size_t start = entries.size();
    const std::size_t most = start + longest_list;
    for (std::size_t word = 0; word < rows.words && entries.size() <= most; ++word) {
      for_each_slot(word, (codes[word] | codes[word] >> 1) & kFirstBits, [&](std::size_t slot) {
        entries.push_back(static_cast<std::uint32_t>(4 * slot + bits_at(codes, slot)));
      });
    }
    if (entries.size() <= most) {
      entries.push_back(kEndOfList);
    } else {
      entries.resize(start);
      dense.insert(dense.end(), codes.begin(), codes.end());
    }
  }
}

SampleBlock::SampleBlock(std::span<const std::uint64_t> dense, std::vector<std::uint32_t> lists,
                         std::size_t words, const matrix::Kernels& kernels)
    : entries(std::move(lists)), starts(words * kCodesInWord + 2), totals(words * kCodesInWord) {
  const std::size_t snps = dense.size() / words;
  heterozygous = rare = missing = unusual = {totals.size(), (snps + 63) / 64};
  for (std::size_t first = 0; first < snps; first += kCodesInWord) {
    for (std::size_t word = 0; word < words; ++word) {
      std::array<std::uint64_t, kCodesInWord> tile{};
      for (std::size_t i = 0; i < std::min(kCodesInWord, snps - first); ++i)
        tile[i] = dense[(first + i) * words + word];
      kernels.transpose_codes(tile.data());
      // Two tiles share a word, in alternate bits.
      const std::size_t shift = first / kCodesInWord % 2;
      for (std::size_t i = 0; i < kCodesInWord; ++i) {
        const std::uint64_t low = (tile[i] & kFirstBits) << shift;
        const std::uint64_t high = (tile[i] >> 1 & kFirstBits) << shift;
        const std::size_t slot = word * kCodesInWord + i;
        heterozygous.at(slot, first / 64) |= low & ~high;
        rare.at(slot, first / 64) |= high & ~low;
        missing.at(slot, first / 64) |= low & high;
        unusual.at(slot, first / 64) |= low | high;
      }
    }
  }
  std::uint64_t any_missing = 0;
  for (std::size_t slot = 0; slot < totals.size(); ++slot) {
    for (std::size_t word = 0; word < rare.words; ++word) {
      totals[slot][kHeterozygote] += std::popcount(heterozygous.at(slot, word));
      totals[slot][kRareHomozygote] += std::popcount(rare.at(slot, word));
      if (missing.at(slot, word) != 0)
        totals[slot][kMissing] += std::popcount(missing.at(slot, word));
    }
    any_missing |= totals[slot][kMissing];
  }
  if (any_missing == 0) missing = {};

  for (const std::uint32_t entry : entries) {
    if (entry == CodedSnps::kEndOfList) continue;
    ++totals[entry / 4][entry % 4];
    ++starts[entry / 4 + 2];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  places.resize(starts.back());
  for (std::uint32_t place = 0; place < entries.size(); ++place) {
    if (entries[place] != CodedSnps::kEndOfList) places[starts[entries[place] / 4 + 1]++] = place;
  }
}

SpilledBlock::SpilledBlock(const SampleBlock& block, SpillFile& file)
    : words_(block.rare.words),
      panels_{file.append(block.heterozygous.bits), file.append(block.rare.bits),
              file.append(block.missing.bits), file.append(block.unusual.bits)},
      lists_{file.append(block.entries), file.append(block.starts), file.append(block.places)} {}

void SpilledBlock::read(const SpillFile& file, SampleBlock& block) const {
  const std::array panels{&block.heterozygous, &block.rare, &block.missing, &block.unusual};
  for (std::size_t i = 0; i < panels.size(); ++i) {
    panels[i]->words = words_;
    file.read(panels_[i], panels[i]->bits);
  }
  const std::array lists{&block.entries, &block.starts, &block.places};
  for (std::size_t i = 0; i < lists.size(); ++i) file.read(lists_[i], *lists[i]);
}

PairStrip::PairStrip(std::size_t first, std::size_t slots)
    : first_(first), rows_(std::min(kSamples, slots - first)), columns_(slots - first) {}

void PairStrip::make_room(bool has_missing) {
  for (auto* counts : {&het_het_, &rare_unusual_}) counts->resize(rows_ * columns_);
  for (auto* counts : {&het_missing_, &missing_het_, &missing_missing_})
    counts->resize(has_missing ? rows_ * columns_ : 0);
}

void PairStrip::add(const matrix::SampleProducts& products, bool has_missing,
                    std::span<CodeTotals> totals) {
  make_room(has_missing);
  std::array<std::vector<std::uint64_t>, kGpuSums> sums;
  for (std::size_t i = 0; i < (has_missing ? kGpuSums : kHetMissing); ++i)
    sums.at(i) = products.read(i, first_, rows_);
  for (std::size_t row = 0; row < rows_ && first_ + row < totals.size(); ++row) {
    for (std::size_t column = row; column < columns_; ++column) {
      const std::size_t from = row * products.side() + first_ + column;
      const std::size_t cell = row * columns_ + column;
      // Only a rare homozygote counts twice in the doses, so the pairs without one add 1 each.
      std::uint64_t ones = 0;
      const auto take = [&](GpuSum sum, std::vector<std::uint32_t>& counts) {
        if (counts.empty()) return 0U;
        ones += sums.at(sum)[from];
        counts[cell] += static_cast<std::uint32_t>(sums.at(sum)[from]);
        return static_cast<std::uint32_t>(sums.at(sum)[from]);
      };
      const std::uint32_t heterozygous = take(kHetHet, het_het_);
      const std::uint32_t missing = take(kMissingMissing, missing_missing_);
      take(kHetMissing, het_missing_);
      take(kMissingHet, missing_het_);
      const std::uint64_t with_rare = (sums[kDoses][from] - ones) / 2;
      rare_unusual_[cell] += static_cast<std::uint32_t>(with_rare);
      if (column != row) continue;
      totals[first_ + row][kHeterozygote] += heterozygous;
      totals[first_ + row][kRareHomozygote] += static_cast<std::uint32_t>(with_rare / 2);
      totals[first_ + row][kMissing] += missing;
    }
  }
}

void PairStrip::add(const SampleBlock& block, bool has_missing, const matrix::Kernels& kernels) {
  make_room(has_missing);
  constexpr std::size_t kRows = matrix::BitPanels::kRows;
  const matrix::PanelPairs pairs{first_ / kRows, rows_ / kRows, first_ / kRows, columns_ / kRows};
  const auto count = [&](const auto& left, const auto& right, std::vector<std::uint32_t>& counts) {
    if (!left.bits.empty() && !right.bits.empty())
      kernels.add_common_bits(left, right, pairs, counts.data());
  };
  count(block.heterozygous, block.heterozygous, het_het_);
  count(block.rare, block.unusual, rare_unusual_);
  count(block.unusual, block.rare, rare_unusual_);
  count(block.heterozygous, block.missing, het_missing_);
  count(block.missing, block.heterozygous, missing_het_);
  count(block.missing, block.missing, missing_missing_);
  has_missing ? add_lists<true>(block) : add_lists<false>(block);
}

template <bool kHasMissing>
void PairStrip::add_lists(const SampleBlock& block) {
  for (std::size_t row = 0; row < rows_; ++row) {
    const std::size_t start = row * columns_ - first_;
    for (std::size_t i = block.starts[first_ + row]; i < block.starts[first_ + row + 1]; ++i) {
      const std::uint32_t* entry = &block.entries[block.places[i]];
      const std::uint32_t own = *entry % 4;
      while (*++entry != CodedSnps::kEndOfList) {
        const std::size_t cell = start + *entry / 4;
        const std::uint32_t other = *entry % 4;
        const auto is = [&](Code first, Code second) -> std::uint32_t {
          return 4 * own + other == 4U * first + second;
        };
        het_het_[cell] += is(kHeterozygote, kHeterozygote);
        rare_unusual_[cell] +=
            (own == kRareHomozygote ? 1 : 0) + (other == kRareHomozygote ? 1 : 0);
        if constexpr (kHasMissing) {
          het_missing_[cell] += is(kHeterozygote, kMissing);
          missing_het_[cell] += is(kMissing, kHeterozygote);
          missing_missing_[cell] += is(kMissing, kMissing);
        }
      }
    }
  }
}

void PairStrip::read(std::size_t sample, std::uint32_t snps, std::span<const CodeTotals> totals,
                     std::vector<PairCounts>& pairs) const {
  pairs.resize(totals.size() - sample - 1);
  const CodeTotals own = totals[sample];
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const CodeTotals& other = totals[sample + 1 + i];
    const std::size_t cell = (sample - first_) * (columns_ + 1) + 1 + i;
    PairCounts& pair =
        pairs[i] = {snps - own[kMissing] - other[kMissing], het_het_[cell],
                    own[kRareHomozygote] + other[kRareHomozygote] - rare_unusual_[cell],
                    own[kHeterozygote], other[kHeterozygote]};
    if (missing_missing_.empty()) continue;
    pair.sites += missing_missing_[cell];
    pair.first_hets -= het_missing_[cell];
    pair.second_hets -= missing_het_[cell];
  }
}

}  // namespace windrow::by_sample
