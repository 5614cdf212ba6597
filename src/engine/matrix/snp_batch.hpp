#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/matrix/sample_slots.hpp"
#include "source/records/site_batch.hpp"

namespace windrow {

/// The SNPs of a batch, in the slots of the run. While their bits are on a GPU, `rows` has only
/// SnpRows::snps. An analysis then has the GPU work on them, or fetches those that it needs.
class SnpBatch {
 public:
  /// The SNPs on one contig, of which there is at least one.
  struct ContigSnps {
    std::size_t number;  ///< In SiteBatch::runs, for CountAnalysis::contig_of.
    const std::string& contig;
    std::size_t begin;
    std::size_t end;
  };

  /// Both arguments must outlive it.
  SnpBatch(const SiteBatch& batch, const SampleSlots& slots);

  /// Returns where the bits are if they are on a GPU, and otherwise null.
  [[nodiscard]] const DeviceRows* device() const { return own_ ? nullptr : sites.device.get(); }

  /// Returns the row on the GPU of each SNP.
  [[nodiscard]] std::vector<std::uint32_t> device_rows() const;

  /// Returns the numbers of the SNPs for whose number `is_wanted` is true.
  template <class IsWanted>
  [[nodiscard]] std::vector<std::uint32_t> choose(IsWanted is_wanted) const {
    std::vector<std::uint32_t> numbers;
    for (std::uint32_t snp = 0; snp < rows.size(); ++snp) {
      if (is_wanted(snp)) numbers.push_back(snp);
    }
    return numbers;
  }

  /// Returns a batch whose bits are on the host. It has at least the SNPs that `choose` would give.
  template <class IsWanted>
  [[nodiscard]] SnpBatch on_host(IsWanted is_wanted) const {
    if (device() == nullptr) return *this;
    return {sites, samples_, with_bits(sites, choose(is_wanted))};
  }
  [[nodiscard]] SnpBatch on_host() const {
    return on_host([](std::size_t /*snp*/) { return true; });
  }

  /// Shares `rows` without a copy. It is only for a batch that `on_host` has fetched.
  [[nodiscard]] std::shared_ptr<const SnpRows> fetched_rows() const { return {own_, &own_->snps}; }

  /// Whether a SNP's minor allele could have that frequency in a group of so many samples. Most
  /// SNPs are too rare even if the group has every copy of it.
  [[nodiscard]] bool may_be_common(std::size_t snp, std::uint32_t group_samples,
                                   double min_maf) const {
    const DoseSum& sum = rows.snps[snp].sum;
    const double called =
        static_cast<double>(group_samples) + sum.called - static_cast<double>(samples_.size());
    return called <= 0 ||
           std::min(sum.dose, 2.0 * sum.called - sum.dose) / (2.0 * called) >= min_maf;
  }

  /// Returns the SNPs of a run whose minor allele has at least that frequency in one of the groups
  /// of samples, with only that group's calls. The bits must be on the host.
  [[nodiscard]] SnpRows common_snps(const ContigSnps& run, std::size_t group, double min_maf) const;

  /// Returns a row with the first bit of each sample that has no call at any of the SNPs.
  [[nodiscard]] std::vector<std::uint64_t> never_called() const;

  [[nodiscard]] bool has_marks() const;

 private:
  using OwnSnps = std::shared_ptr<const SiteBatch>;

  SnpBatch(const SiteBatch& batch, const SampleSlots& slots, OwnSnps own);
  static OwnSnps with_bits(const SiteBatch& batch, std::span<const std::uint32_t> numbers);
  static OwnSnps rearranged(const SiteBatch& batch, const SampleSlots& slots);

  const SampleSlots& samples_;
  OwnSnps own_;  ///< It has the SNPs and the depths, unless they are those of `sites`.

 public:
  const SiteBatch& sites;
  const SnpRows& rows;
  std::span<const DepthSum> depths;
  std::vector<ContigSnps> runs;
};

}  // namespace windrow
