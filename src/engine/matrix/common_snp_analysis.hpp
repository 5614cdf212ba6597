#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "engine/matrix/snp_analysis.hpp"
#include "methods/matrix/pruning.hpp"

namespace windrow {

/// An analysis that takes, one by one, the SNPs that are common among all chosen samples together
/// and that survive any pruning.
class CommonSnpAnalysis : public SnpAnalysis {
 protected:
  struct Choice {
    double min_maf;
    bool prunes;
    std::int64_t max_distance_bp;
    double max_r2;
  };

  /// Polyploids are refused only if the SNPs are pruned.
  CommonSnpAnalysis(Run& run, const CountSource& source, std::string command, Choice choice);

  /// Gets each of those SNPs in order, on the calling thread.
  virtual void take(std::size_t contig, const SnpRows& rows, std::size_t snp) = 0;

  /// May take the place of `take` for a batch whose bits are on a GPU, if nothing is pruned. It
  /// runs on a worker, and gets the numbers of the common SNPs. It returns what is to add them on
  /// the calling thread, or nothing if they are to go to `take`.
  [[nodiscard]] virtual std::function<void()> process_on_gpu(
      const SnpBatch& /*batch*/, std::span<const std::uint32_t> /*common*/) const {
    return {};
  }

  /// Hands over the last SNPs. Unless this is a shard, it throws Error if there have been none.
  SiteAccount end_common_snps();

 private:
  [[nodiscard]] BatchResult process(const SnpBatch& given) const final;
  /// Gives links to the pieces of a batch of `common` SNPs, which have been fetched from `device`.
  void link_on_gpu(const DeviceRows& device, const SnpBatch& common,
                   std::span<matrix::Pruner::Piece> pieces) const;
  void merge(std::size_t contig, matrix::Pruner::Piece piece);
  void keep(std::size_t contig, const SnpRows& rows, std::size_t snp);

  CommonSnpAnalysis* const self_ = this;
  Choice choice_;
  std::uint64_t kept_ = 0;
  std::optional<matrix::Pruner> pruner_;
};

}  // namespace windrow
