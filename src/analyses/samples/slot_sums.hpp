#pragma once

// Sums over SNPs for each sample: the rules that both back ends share, and the GPU's kernels.

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/fixed_point.hpp"
#include "engine/matrix/group_sums.hpp"

namespace windrow::by_sample {

/// Returns the chance that a sample is heterozygous without inbreeding, in fixed point.
WINDROW_HD Sum expected_heterozygosity(const DoseSum& sum) {
  const double n = 2.0 * sum.called;
  return sum.varies() ? to_fixed(2 * sum.dose * (n - sum.dose) / (n * (n - 1))) : 0;
}

/// Whether one of a SNP's bases may have only one copy. Even in a haploid, that is a dose of 2.
WINDROW_HD bool may_be_singleton(const DoseSum& sum, bool counted) {
  return (counted ? sum.dose : 2.0 * sum.called - sum.dose) <= 2;
}

/// The copies of one base at a SNP.
struct BaseCopies {
  unsigned total = 0;
  std::size_t holder = 0;  ///< The slot of a sample that has one.
};

/// Finds the copies of the counted base, or of the other, in a SNP's rows of `words`. `marks` may
/// be null, and `occupied` has both bits of each slot that has a sample.
WINDROW_HD BaseCopies find_copies(const std::uint64_t* copies, const std::uint64_t* marks,
                                  const std::uint64_t* occupied, std::size_t words, bool counted) {
  BaseCopies found;
  for (std::size_t word = 0; word < words; ++word) {
    std::uint64_t bits = counted ? copies[word] : ~copies[word] & occupied[word];
    if (marks != nullptr) bits &= ~(marks[word] | 2 * missing_in(marks[word]));
    if (bits == 0) continue;
    found.total += count_wide_bits(bits);
    found.holder = word * kSamplesPerPlaneWord + lowest_wide_bit(bits) / 2;
  }
  return found;
}

/// Calls `credit` once with each slot that holds the only copy of a base. `find(counted)` must give
/// the BaseCopies of a base.
template <class Find, class Credit>
WINDROW_HD void for_each_singleton(const DoseSum& sum, Find find, Credit credit) {
  const BaseCopies counted = may_be_singleton(sum, true) ? find(true) : BaseCopies{};
  const BaseCopies other = may_be_singleton(sum, false) ? find(false) : BaseCopies{};
  if (counted.total == 1) credit(counted.holder);
  if (other.total == 1 && (counted.total != 1 || other.holder != counted.holder))
    credit(other.holder);
}

/// What a GPU sums for one slot.
struct SlotSums {
  std::uint64_t missing = 0;
  std::uint64_t heterozygous = 0;
  std::uint64_t singletons = 0;
  SplitSum expected_where_missing;
};

/// The input and output of the kernels. The sums start as zeros.
struct SlotSumsJob {
  /// A thread counts so many SNPs at once that each count fits a byte.
  static constexpr std::uint32_t kSnpsAtOnce = 128;

  SnpBits snps;
  const SampleSlots::Group* groups;
  std::uint32_t group_count;
  const std::uint64_t* occupied;
  const WholeDoseSum* sums;  ///< For each SNP, those of each group.
  SlotSums* by_slot;
  SplitSum* expected;  ///< For each group, at all SNPs.
};

/// Has one thread credit the singletons of a SNP.
WINDROW_HD void add_singletons(const SlotSumsJob& job, std::size_t snp) {
  DoseSum sum;
  for (std::size_t group = 0; group < job.group_count; ++group) {
    sum.dose += job.sums[snp * job.group_count + group].dose;
    sum.called += job.sums[snp * job.group_count + group].called;
  }
  const auto find = [&](bool counted) {
    return find_copies(job.snps.copies_of(snp), job.snps.marks_of(snp), job.occupied,
                       job.snps.words, counted);
  };
  for_each_singleton(sum, find,
                     [&](std::size_t slot) { add_shared(job.by_slot[slot].singletons, 1); });
}

/// Has one thread add up to kSnpsAtOnce SNPs, from `first` on, to the samples of one word.
WINDROW_HD void add_calls(const SlotSumsJob& job, std::uint32_t first, std::uint32_t word) {
  std::uint32_t group = 0;
  while (word >= job.groups[group].first_word + job.groups[group].words) ++group;
  const bool sums_expected = word == job.groups[group].first_word;
  std::array<std::uint64_t, 4> heterozygous{};  // Byte b of number i is for slot 4b + i.
  SplitSum all_expected;
  for (std::size_t snp = first; snp < job.snps.count && snp < first + SlotSumsJob::kSnpsAtOnce;
       ++snp) {
    const std::uint64_t ones = dose_one_in(job.snps.copies_of(snp)[word]);
    const std::uint64_t missing = missing_in(job.snps.marks_of(snp)[word]);
    WINDROW_UNROLL
    for (unsigned i = 0; i < 4; ++i) heterozygous[i] += ones >> 2 * i & 0x0101010101010101U;
    if (missing == 0 && !sums_expected) continue;
    const SplitSum expected =
        SplitSum::of(expected_heterozygosity(job.sums[snp * job.group_count + group].as_real()));
    all_expected += expected;
    for_each_slot(word, missing, [&](std::size_t slot) {
      add_shared(job.by_slot[slot].missing, 1);
      expected.add_to_shared(job.by_slot[slot].expected_where_missing);
    });
  }
  if (sums_expected) all_expected.add_to_shared(job.expected[group]);
  WINDROW_UNROLL
  for (unsigned i = 0; i < kSamplesPerPlaneWord; ++i) {
    const std::uint64_t count = heterozygous[i % 4] >> i / 4 * 8 & 255;
    if (count > 0) add_shared(job.by_slot[word * kSamplesPerPlaneWord + i].heterozygous, count);
  }
}

/// What the kernels have summed.
struct BatchSlotSums {
  std::vector<SlotSums> by_slot;
  std::vector<SplitSum> expected;
};

/// Sums the SNPs in these rows of a batch. Throws GpuError.
BatchSlotSums sum_slots_on_gpu(const DeviceRows& device, const std::vector<std::uint32_t>& rows,
                               const SampleSlots& samples);

}  // namespace windrow::by_sample
