#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "source/records/call_rules.hpp"
#include "source/records/device_rows.hpp"
#include "source/records/planes.hpp"
#include "source/records/record.hpp"
#include "source/records/site.hpp"
#include "source/records/snp_rows.hpp"

namespace windrow {

/// One position, or a stretch of positions within gVCF blocks that all have the same counts.
/// `first` and `last` are both included.
struct Site {
  std::int64_t first;
  std::int64_t last;
  std::uint32_t row;  ///< Its row in the batch's counts and planes.
  Base ancestral;
  bool snp;               ///< The input lists it as a SNP, whether or not the chosen samples vary.
  Base ref = kNoBase;     ///< The record's REF, if the site is a SNP of a VCF or BCF.
  std::uint8_t seen = 0;  ///< The kinds of call in the populations; see namespace `seen`.

  /// Whether the populations together have more than one base.
  [[nodiscard]] bool varies() const {
    const unsigned bases = seen & seen::kBases;
    return (bases & (bases - 1)) != 0;
  }
};

/// The positions that a usable record covers, whether or not the filters keep its sites.
struct RecordSpan {
  std::int64_t first;
  std::int64_t last;
  bool invariant;
};

/// This many records from the start of the input are examined to tell a file of all sites from a
/// file of variants only.
inline constexpr std::size_t kOpeningRecords = 10'000;

/// Numbers of SNPs, by each of the two definitions that windows of SNPs can use.
struct SnpCounts {
  std::int64_t listed = 0;   ///< The sites that the input lists as SNPs.
  std::int64_t varying = 0;  ///< The sites at which the populations have more than one base.
};

/// The part of a batch that lies on one contig.
struct ContigRun {
  std::string contig;
  /// The contig's length from the header, or 0 if that is unknown. It is filled in after decoding.
  std::int64_t length = 0;
  std::size_t begin = 0;  ///< Its sites are those of the batch from `begin` up to `end`.
  std::size_t end = 0;
  /// These four are positions. The first two are 0 if the run has no site.
  std::int64_t first_site = 0;
  std::int64_t last_site = 0;
  std::int64_t first_record = 0;
  std::int64_t last_record = 0;
  /// Those of the batch's first kOpeningRecords usable records that lie on this contig.
  std::vector<RecordSpan> opening;
  SnpCounts snps;
  SnpCounts snps_before;  ///< Those on the contig before this run, if Needs::snps_before is set.
};

/// Counts what became of the records, for the summary and the notices of a run.
struct RecordTally {
  std::array<std::uint64_t, kRecordStatuses> by_status{};
  std::uint64_t sites = 0;
  std::uint64_t dropped_sites = 0;  ///< Listed, but left without copies for too many missing calls.
  std::uint64_t with_ancestral = 0;  ///< SNP sites with an ancestral base.
  std::uint64_t with_depth = 0;      ///< Records with a field for `min_depth` to judge.
  std::uint64_t with_dp = 0;
  std::uint64_t with_gq = 0;
  /// These three count the records that have the flag of the same name in RecordInfo.
  std::uint64_t read_counts = 0;
  std::uint64_t coded = 0;
  std::uint64_t stacked = 0;
  std::uint64_t masked_calls = 0;  ///< Calls masked for their depth or quality.
  std::uint64_t failed_calls = 0;  ///< Calls masked for their FT.
  /// The bases of gVCF blocks without reads, summed over the samples.
  std::uint64_t zero_depth_bases = 0;
  std::uint8_t seen = 0;  ///< Site::seen of all the sites, joined by OR.

  /// Whether there has been both a heterozygote and a REF homozygote. The other kinds of call then
  /// tell nothing, so a batch's later sites keep only their bases in Site::seen.
  [[nodiscard]] bool has_usual_calls() const {
    return (seen & seen::kHeterozygote) != 0 && (seen & seen::kRefHomozygote) != 0;
  }

  /// Adds calls that were masked in a record, or in a block of `bases` bases.
  void add_masked(const MaskedCalls& masked, std::int64_t bases = 1) {
    masked_calls += masked.threshold;
    failed_calls += masked.failed;
    zero_depth_bases += masked.zero_depth * static_cast<std::uint64_t>(bases);
  }

  [[nodiscard]] std::uint64_t operator[](RecordStatus status) const {
    return by_status[static_cast<std::size_t>(status)];
  }
  [[nodiscard]] std::uint64_t records() const;
  RecordTally& operator+=(const RecordTally& other);
};

struct Input;

/// Consecutive sites of an input, with their allele counts and, if they were asked for, their
/// genotype planes. This is what an analysis is given.
struct SiteBatch {
  std::vector<ContigRun> runs;  ///< They divide `sites` by contig.
  std::vector<Site> sites;
  std::vector<AlleleCounts> counts;  ///< Rows of `groups` counts, which Site::row numbers.
  RecordTally tally;
  std::vector<PlaneRow> plane_rows{};  ///< One for each site, if there are planes.
  /// For each Plane, a row of `plane_words` for each Site::row. PlaneLayout says what they hold. A
  /// plane may be empty if none of its bits is set, so read them through `plane_at`.
  std::array<std::vector<std::uint64_t>, kPlanes> planes{};
  /// If this is not null, the rows are in a GPU's memory, and `counts` and `planes` are empty. Only
  /// a consumer that sets Needs::device_rows meets such a batch.
  std::unique_ptr<DeviceRows> device{};
  /// Under PlaneUse::snps, the SNPs among the sites. While `device` has their bits, only
  /// SnpRows::snps is filled.
  SnpRows snps{};
  /// Under SiteRules::sums_depths, the depths at those SNPs for each slot. It may be empty.
  std::vector<DepthSum> depths{};

  std::shared_ptr<const Input> input{};  ///< It has the file's name, samples and PlaneLayout.
  std::size_t groups = 0;  ///< The populations, and then the outgroup if it is none of them.
  std::size_t plane_words = 0;
  std::span<const std::uint64_t> clear_row{};  ///< It stands for every row of an empty plane.

  /// Returns the counts of each group at a site. They must be on the host.
  [[nodiscard]] std::span<const AlleleCounts> counts_at(const Site& site) const {
    return std::span(counts).subspan(site.row * groups, groups);
  }

  /// Returns a site's row of one plane. It must be on the host.
  [[nodiscard]] std::span<const std::uint64_t> plane_at(const Site& site, Plane plane) const;

  /// Returns the given rows of one plane, one after another, from wherever they are.
  [[nodiscard]] std::vector<std::uint64_t> gather(Plane plane,
                                                  std::span<const std::uint32_t> rows) const;

  /// Returns the Site::row of each of the SNPs with the given numbers.
  [[nodiscard]] std::vector<std::uint32_t> rows_of_snps(
      std::span<const std::uint32_t> numbers) const;

  /// Returns the SNPs with the given numbers, with their bits, which must be on a GPU.
  [[nodiscard]] SnpRows gather_snps(std::span<const std::uint32_t> numbers) const;

  /// Fills `counts`, and `planes` or `snps`, from the GPU, if they are there, and lets go of its
  /// memory.
  void bring_to_host();

  /// Returns a light copy that has only the tally and the runs, without ContigRun::opening.
  [[nodiscard]] SiteBatch outline() const;
};

}  // namespace windrow
