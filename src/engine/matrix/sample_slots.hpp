#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "source/records/context.hpp"
#include "source/records/site_batch.hpp"

namespace windrow {

/// The samples of a run, and where they lie in its rows of SNPs. They are the chosen samples of the
/// first input.
class SampleSlots {
 public:
  /// Samples that lie side by side in a row, from the start of a word.
  struct Group {
    std::size_t first_word;
    std::size_t words;
    std::uint32_t samples;
  };

  /// `first` is the context of the first input, with its PlaneLayout.
  explicit SampleSlots(const DecodeContext& first);

  [[nodiscard]] std::size_t size() const { return names.size(); }
  [[nodiscard]] std::size_t slots() const { return sample_at.size(); }
  [[nodiscard]] std::size_t words() const { return slots() / kSamplesPerPlaneWord; }
  [[nodiscard]] const std::string& name_at(std::size_t slot) const {
    return names[sample_at[slot]];
  }

  /// Adds up the calls of one of the `groups` at a SNP.
  [[nodiscard]] DoseSum sum_in(const Group& group, const SnpRows& rows, std::size_t snp) const {
    return groups.size() == 1 ? rows.snps[snp].sum
                              : rows.sum_of(snp, group.first_word, group.samples);
  }

  /// Whether an input has its samples in the same slots.
  [[nodiscard]] bool fits(const DecodeContext& input) const;
  /// Returns a batch that has only the SNPs and depths of `batch`, in these slots. A sample that
  /// its input lacks is missing. Throws Error if the input has one that is not among these.
  [[nodiscard]] SiteBatch rearranged(const SiteBatch& batch) const;

  // These three are in the order of the input's columns.
  std::vector<std::string> names;
  std::vector<std::uint32_t> population_of;
  std::vector<std::uint32_t> slot_of;

  std::vector<std::uint32_t> sample_at;  ///< For each slot, or PlaneLayout::kNone.
  std::vector<std::uint64_t> occupied;   ///< A row with both bits of each slot that has a sample.
  /// One for each population, or just one under InputSpec::pools_samples.
  std::vector<Group> groups;
};

}  // namespace windrow
