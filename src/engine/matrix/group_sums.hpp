#pragma once

// The calls of each group of samples at SNPs whose bits are on a GPU, added up.

#include <cstdint>
#include <vector>

#include "engine/matrix/sample_slots.hpp"
#include "source/records/device_rows.hpp"

namespace windrow {

/// A DoseSum without polyploids, in half the bytes.
struct WholeDoseSum {
  std::uint32_t dose;
  std::uint32_t called;

  [[nodiscard]] WINDROW_HD DoseSum as_real() const { return {static_cast<double>(dose), called}; }
};

/// Does what SampleSlots::sum_in does, on one thread of a GPU.
WINDROW_HD WholeDoseSum sum_in_group(const SnpBits& snps, std::size_t snp,
                                     const SampleSlots::Group& group) {
  const std::uint64_t* const copies = snps.copies_of(snp) + group.first_word;
  const std::uint64_t* const marks = snps.marks_of(snp) + group.first_word;
  WholeDoseSum sum{0, group.samples};
  for (std::size_t word = 0; word < group.words; ++word) {
    sum.dose += count_wide_bits(copies[word]);
    sum.called -= count_wide_bits(missing_in(marks[word]));
  }
  return sum;
}

/// Returns, for each of the SNPs in these rows, the sum of each group. Throws GpuError.
std::vector<WholeDoseSum> sum_groups_on_gpu(const DeviceRows& device,
                                            const std::vector<std::uint32_t>& rows,
                                            const std::vector<SampleSlots::Group>& groups);

}  // namespace windrow
