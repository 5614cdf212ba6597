#pragma once

// What the analyses of the genotype matrix share: see windrow/matrix.hpp.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/counts/count_analysis.hpp"
#include "engine/matrix/sample_slots.hpp"
#include "engine/matrix/snp_batch.hpp"
#include "windrow/matrix.hpp"

namespace windrow {

/// Gives a notice that names the samples for which `has_calls` is 0, if there are any.
void explain_uncalled_samples(std::span<const std::string> names,
                              std::span<const std::uint8_t> has_calls, const Notices& notices);

/// Throws Error if no site is a SNP.
void require_snps(const SiteAccount& account, bool ignores_haploids = false);

/// Throws the Error for a run that has SNPs, but none that is common enough.
[[noreturn]] void refuse_without_common_snps(std::uint64_t snps);

/// Throws UsageError if --haploid would leave a command no call that it can use.
void check_diploid(const Filters& filters, std::string_view command);

/// Throws UsageError unless the limits on frequency, distance and r² are in their ranges.
void check_snp_limits(double min_maf, std::int64_t max_distance_bp, double max_r2);

/// An analysis of the SNPs' genotypes. It keeps the account of samples and SNPs, and refuses the
/// calls that the analysis cannot use.
class SnpAnalysis : public CountAnalysis {
 public:
  [[nodiscard]] const MatrixSummary& summary() const { return summary_; }

 protected:
  /// What an analysis asks of the input.
  struct Demands {
    std::string command;  ///< Its name, for messages.
    bool pools_samples = false;
    bool sums_depths = false;
    bool takes_polyploids = false;
    bool takes_one_sample = false;
    bool ignores_haploids = false;  ///< Their calls count as missing.
  };

  SnpAnalysis(Run& run, const CountSource& source, Demands demands);

  /// What a worker has made of a batch's SNPs.
  struct BatchResult {
    std::function<void()> merge;  ///< Adds it to the analysis, in the order of the input.
    std::size_t bytes = 0;
  };

  /// Runs on any thread, for each batch that has SNPs, and must change nothing. The SNPs' bits
  /// may be on a GPU.
  [[nodiscard]] virtual BatchResult process(const SnpBatch& batch) const = 0;

  [[nodiscard]] const SampleSlots& samples() const { return samples_; }
  /// For each sample, 1 if it has had a call that the analysis can use, and otherwise 0.
  [[nodiscard]] std::vector<std::uint8_t> samples_with_calls() const;
  /// From the first SNP to the last on each of `contigs`. It is empty on one without SNPs.
  [[nodiscard]] Interval snp_span(std::size_t contig) const {
    return contig < snp_spans_.size() ? snp_spans_[contig] : kNoSnps;
  }

  /// Does `end_reading`. Unless this is a shard, it also throws Error if there is no SNP, and names
  /// the samples without a call.
  SiteAccount end_snps();

  /// Visits the windows of `scan`'s grid that reach from a contig's first SNP to its last. The
  /// first argument is the window's number on the contig, from 0, and the second its bases.
  void for_each_window(std::size_t contig, std::int64_t window_bp,
                       const std::function<void(std::int64_t, Interval)>& visit) const;

  MatrixSummary summary_;

 private:
  static constexpr Interval kNoSnps{1, 0};

  [[nodiscard]] Counted count(const SiteBatch& batch, Drops& drops) const final;
  void check_calls(const SnpBatch& batch) const;

  SnpAnalysis* const base_ = this;  ///< Lets the calling thread merge what a worker has made.
  Demands demands_;
  SampleSlots samples_;
  std::vector<std::uint64_t> never_called_;  ///< A row with the first bit of each such sample.
  std::vector<Interval> snp_spans_;
};

}  // namespace windrow
