#pragma once

// The analyses of the genotype matrix: samples, relatives, runs of homozygosity, principal
// components and linkage disequilibrium. docs/samples.md, docs/pca.md and docs/ld.md define them.
//
// They use the SNPs: the sites whose complete calls show exactly two bases. The ancestral allele of
// a CountSource means nothing to them. All functions throw Error or UsageError, and a sink for a
// further table may be empty.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "windrow/count_source.hpp"

namespace windrow {

/// The memory that `kinship` and `pca` use before they turn to a temporary file, by default.
inline constexpr std::size_t kDefaultMatrixBytes = 2'000'000'000;

/// What such an analysis read, used and wrote.
struct MatrixSummary : CountSummary {
  std::uint64_t samples = 0;
  /// The SNPs that were used, after any limit on their frequency and any pruning.
  std::uint64_t snps = 0;
  std::optional<bool> phased{};     ///< For `ld`: whether it used haplotypes, and not doses.
  std::vector<double> explained{};  ///< For `pca`: each component's share of the variance.
};

/// The parameters of `sample_statistics`.
struct SamplesRequest {
  CountSource source{};
};

/// Hands `write` a row for each sample, with its missing calls, heterozygosity and depth.
MatrixSummary sample_statistics(const SamplesRequest& request, const TextSink& write);

/// The parameters of `kinship`.
struct KinshipRequest {
  CountSource source{};
  /// Only pairs of at least this kinship get a row, and count as relatives. Without it every pair
  /// gets one, and relatives are those of the second degree or closer.
  std::optional<double> min_kinship{};
  std::size_t memory_bytes = kDefaultMatrixBytes;
};

/// Hands `write` the KING-robust kinship of pairs of samples, and `write_unrelated` a list of
/// samples among which there are no relatives.
MatrixSummary kinship(const KinshipRequest& request, const TextSink& write,
                      const TextSink& write_unrelated = {});

/// The parameters of `runs_of_homozygosity`, whose model is that of bcftools roh.
struct RohRequest {
  CountSource source{};
  double error = 0.001;      ///< The chance that a call is wrong by one copy.
  double hw_to_az = 6.7e-8;  ///< The chance that a run starts at a base outside one.
  double az_to_hw = 5e-9;    ///< The chance that a run ends at one of its bases.
};

/// Hands `write` a row for each run, and `write_summary` one for each sample.
MatrixSummary runs_of_homozygosity(const RohRequest& request, const TextSink& write,
                                   const TextSink& write_summary = {});

/// The parameters of `pca`.
struct PcaRequest {
  CountSource source{};
  std::uint32_t components = 10;
  /// The least minor allele frequency of a SNP. Filters::min_maf, which counts half calls too, is
  /// applied before it.
  double min_maf = 0.05;

  /// Whether the SNPs are first pruned, as by `ld` with the next two.
  bool prune = false;
  std::int64_t max_distance_bp = 100'000;
  double max_r2 = 0.2;

  /// If either is not 0, the result is a local PCA in windows of that many bases or SNPs.
  std::int64_t window_bp = 0;
  std::int64_t window_snps = 0;

  std::size_t memory_bytes = kDefaultMatrixBytes;
};

/// Hands `write` a row for each sample or, in a local PCA, for each window. The other two tables
/// have a row for each component and for each SNP, and a local PCA has neither. Unless the SNPs are
/// pruned, the last digits of the components depend on whether a GPU took part.
MatrixSummary pca(const PcaRequest& request, const TextSink& write,
                  const TextSink& write_variance = {}, const TextSink& write_loadings = {});

/// The parameters of `ld`.
struct LdRequest {
  enum class Result { pairs, decay, windows, prune };

  CountSource source{};
  Result result = Result::pairs;
  double min_maf = 0.05;                   ///< As in PcaRequest, but within each population.
  std::int64_t max_distance_bp = 100'000;  ///< It does not apply to `windows`.
  /// Whether r² is that of haplotypes or of doses. If it is unset, it is that of haplotypes unless
  /// the first 10,000 SNPs have an unphased heterozygote. `prune` always uses doses.
  std::optional<bool> phased{};
  std::int64_t bin_bp = 1000;       ///< For `decay`.
  std::int64_t window_bp = 10'000;  ///< For `windows`.
  double max_r2 = 0.2;              ///< For `prune`.
};

/// Hands `write` the table that `request.result` names.
MatrixSummary ld(const LdRequest& request, const TextSink& write);

}  // namespace windrow
