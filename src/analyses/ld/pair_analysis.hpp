#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/matrix/snp_analysis.hpp"
#include "methods/matrix/snp_pairs.hpp"
#include "methods/matrix/snp_stretches.hpp"

namespace windrow::linkage {

/// An analysis of the pairs of common SNPs within each population. It decides whether the run is
/// phased, and cuts the SNPs into stretches.
class PairAnalysis : public SnpAnalysis {
 public:
  /// Unless the request says so, it reads the start of the whole job to decide on the phase.
  void keep_to(const Shard& shard, Interval span) override;
  ShardFindings save(shards::PartWriter& part) override;

 protected:
  PairAnalysis(Run& run, const LdRequest& request, std::string command, matrix::Reach reach,
               std::size_t pairs_in_stretch);

  /// Gets each stretch in order, on the calling thread, once the phase is decided.
  virtual void take(matrix::Stretch stretch) = 0;

  /// SNPs of a batch whose pairs a GPU has summed, and which are therefore to be in no stretch.
  struct InnerSnps {
    std::vector<std::uint8_t> is_inner{};  ///< For each SNP of the batch, or none if none is.
    std::size_t common = 0;                ///< Those that are common in some population.
    std::vector<std::size_t> common_in{};  ///< For each population, or none.
    std::function<void()> merge = [] {};   ///< Adds their pairs, on the calling thread.
  };

  /// Runs on a worker, for a batch whose bits are on a GPU, once the phase is decided.
  [[nodiscard]] virtual InnerSnps sum_on_gpu(const SnpBatch& /*batch*/, bool /*phased*/) const {
    return {};
  }

  /// Whether a SNP of a batch may be common in any population.
  [[nodiscard]] bool may_be_common(const SnpBatch& batch, std::size_t snp) const {
    return batch.may_be_common(snp, fewest_samples_, request_.min_maf);
  }

  /// Is called once, as soon as it is known whether the run is phased.
  virtual void decide(bool phased);

  /// Hands over the last stretches. Unless this is a shard, it says what the populations lack, and
  /// throws Error if no SNP is common.
  SiteAccount end_pairs();

  /// Does SnpPairs::for_each for a population's own SNPs in a stretch, whose `rows` are those of
  /// Stretch::rows_of. Any thread may call it.
  template <class Visit>
  void for_each_pair(const matrix::Stretch& stretch, std::size_t population, const SnpRows& rows,
                     Visit visit) const {
    if (stretch.own[population] == 0) return;
    matrix::SnpPairs(rows, samples().groups[population].samples, is_phased(), kernels_)
        .for_each(stretch.own[population], reach_, visit);
  }

  [[nodiscard]] bool is_phased() const { return summary_.phased.value_or(false); }

  const LdRequest request_;

 private:
  /// What a worker has made of a batch.
  struct Common {
    std::vector<std::pair<std::size_t, std::vector<matrix::SharedRows>>> by_run;
    std::size_t snps = 0;    ///< Of any frequency.
    std::size_t common = 0;  ///< Those that are common in some population.
    /// The number of the first SNP with an unphased heterozygote, and the words that say where.
    std::size_t first_unphased = 0;
    std::string unphased;
    InnerSnps inner;
  };

  [[nodiscard]] BatchResult process(const SnpBatch& given) const final;
  void find_unphased(const SnpBatch& batch, Common& found) const;
  void merge(const Common& common);

  PairAnalysis* const self_ = this;
  matrix::Reach reach_;
  matrix::Kernels kernels_ = matrix::chosen_kernels();
  matrix::StretchCutter cutter_;
  std::vector<matrix::Stretch> undecided_;
  std::uint32_t fewest_samples_ = ~0U;  ///< In a population.
  /// Tells the workers that MatrixSummary::phased is set, and will not change. Until they see it,
  /// they leave all to the CPU.
  std::atomic<bool> knows_phase_ = false;
  std::uint64_t snps_ = 0;
  std::uint64_t common_ = 0;
  std::vector<std::uint64_t> common_in_;  ///< For each population.
};

std::unique_ptr<PairAnalysis> make_pairs(Run& run, const LdRequest& request, TableSink& table);
std::unique_ptr<PairAnalysis> make_decay(Run& run, const LdRequest& request, TableSink& table);
std::unique_ptr<PairAnalysis> make_windows(Run& run, const LdRequest& request, TableSink& table);

}  // namespace windrow::linkage
