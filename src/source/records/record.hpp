#pragma once

// Describes a record in a way that does not depend on the file format, and gives the rules that
// keep or skip it. The CPU and the GPU share this code.

#include <cstddef>
#include <cstdint>

#include "core/host_device.hpp"
#include "source/records/site.hpp"

namespace windrow {

/// Whether a record is used and, if not, why.
enum class RecordStatus : std::uint8_t {
  used,
  not_a_site,  ///< It is neither a SNP nor invariant: an indel, for example.
  failed_filter,
  no_genotypes,
  telomere,  ///< Its POS is 0.
  multi_allelic,
  too_much_missing,
  too_rare,
  not_callable,
  outside_regions,
  contig_left_out,
  excluded,
  not_in_sites,
  blank,  ///< An empty line, which is no record at all.
};
inline constexpr std::size_t kRecordStatuses = static_cast<std::size_t>(RecordStatus::blank);

/// What is kept of a record's fixed columns after its calls have been counted.
struct RecordInfo {
  std::int64_t position = 0;
  /// The end of a gVCF block, or else the position of the record's last site.
  std::int64_t last = 0;
  /// How far into REF the first site lies. An offset above 65,535 is given as that.
  std::uint16_t first_offset = 0;
  RecordStatus status = RecordStatus::used;
  Base ref = kNoBase;               ///< The first base of REF.
  Base ancestral = kNoBase;         ///< The ancestral base at `position`.
  bool snp : 1 = false;             ///< ALT has another base than REF at some offset.
  bool invariant : 1 = false;       ///< ALT holds nothing but `.`, `*`, `<NON_REF>` or `<*>`.
  bool block : 1 = false;           ///< It is invariant, and has END or LEN.
  bool sample_lengths : 1 = false;  ///< FORMAT's LEN lets each sample start a block of its own.
  bool has_genotypes : 1 = false;   ///< FORMAT has GT.
  bool has_depth : 1 = false;       ///< FORMAT has a field for `min_depth` to judge.
  bool has_dp : 1 = false;          ///< FORMAT has DP, which `max_depth` judges.
  bool has_gq : 1 = false;          ///< FORMAT has a field for `min_gq` to judge.
  bool read_counts : 1 = false;     ///< FORMAT has AD and no GT, as for a pool of individuals.
  bool coded : 1 = false;           ///< The alleles are codes, such as 0 and 1, and not bases.
  bool stacked : 1 = false;         ///< SLiM marks it as one of several mutations at a position.
  std::uint8_t padding = 0;  ///< Spelt out, so that the GPU writes all the bytes that it copies.

  /// Whether the record gives a SNP beyond its own position.
  [[nodiscard]] WINDROW_HD bool has_later_sites() const { return !block && last > position; }

  /// Whether its calls must be read. Even those of a skipped indel must, if a sample can start a
  /// gVCF block there.
  [[nodiscard]] WINDROW_HD bool needs_calls() const {
    return status == RecordStatus::used || sample_lengths;
  }
};

/// Whether sites come with genotype planes (see planes.hpp), and what the planes are wanted for.
enum class PlaneUse : std::uint8_t {
  none,
  /// Missing and unphased calls are marked in their planes.
  genotypes,
  /// A record with a missing copy is skipped, and an unphased heterozygote is an error.
  haplotypes,
  /// This is like `haplotypes`, except that 0/1 is read as 0|1.
  haplotypes_as_written,
  /// Records are joined into sites as they are for counts, and the SNPs among those get rows of
  /// their own kind in place of planes. See snp_rows.hpp.
  snps,
};

/// Whether each record is a site of its own, with a row of each plane.
WINDROW_HD bool keeps_records_apart(PlaneUse use) {
  return use != PlaneUse::none && use != PlaneUse::snps;
}

/// What a run asks of records, calls and sites.
///
/// Samples are counted in groups: first the `populations`, then the outgroup if it is not one of
/// them. Samples in neither belong to group number `groups`, which is tallied and thrown away.
struct SiteRules {
  static constexpr std::uint32_t kNoOutgroup = ~0U;

  std::uint32_t populations = 1;
  std::uint32_t groups = 1;
  std::uint32_t outgroup = kNoOutgroup;
  std::uint32_t min_depth = 0;
  std::uint32_t max_depth = 0;  ///< It is 0 if there is no limit.
  std::uint32_t min_gq = 0;
  /// The most calls at a site that may have a missing copy, over all populations.
  std::uint32_t max_incomplete = ~0U;
  double min_maf = 0;
  bool keep_filtered = false;
  bool keep_zero_depth = false;
  bool biallelic = false;
  bool haploid = false;
  bool missing_as_ref = false;
  bool ancestral_from_info = false;
  bool ancestral_from_ref = false;
  bool marks_stacked = false;  ///< The header declares SLiM's MULTIALLELIC flag.
  /// Reads records as CATE and selscan do. Only a REF of one base gives a site, and neither FT nor
  /// the depth of a block says anything about a call. Under PlaneUse::genotypes, FT still does.
  bool single_bases = false;
  PlaneUse planes = PlaneUse::none;
  bool sums_depths = false;       ///< Whether batches have SiteBatch::depths.
  bool ignores_haploids = false;  ///< Whether their calls are missing in SiteBatch::snps.

  bool operator==(const SiteRules&) const = default;
};

/// Which of the fields that bear on a call the FORMAT of a record has.
struct FormatFields {
  bool gt = false;
  bool dp = false;
  bool min_dp = false;
  bool gq = false;
  bool ft = false;
  bool len = false;
  bool ad = false;
};

/// What FILTER says of a record.
enum class FilterValue : std::uint8_t { passes, ref_call, fails };

/// Decides the status and the remaining flags of `info`, whose alleles and END have been read. It
/// returns those of `fields` that must be read from each call.
WINDROW_HD FormatFields classify(RecordInfo& info, const SiteRules& rules, FilterValue filter,
                                 FormatFields fields) {
  const bool modern = !rules.single_bases;
  const bool heeds_filters = modern || rules.planes == PlaneUse::genotypes;
  const bool passes = filter == FilterValue::passes || rules.keep_filtered ||
                      (filter == FilterValue::ref_call && heeds_filters);
  info.block |= info.invariant && fields.len;
  info.has_genotypes = fields.gt;
  if (rules.ancestral_from_ref) info.ancestral = info.ref;
  if (!info.snp && !info.invariant) {
    info.status = RecordStatus::not_a_site;
  } else if (!passes) {
    info.status = RecordStatus::failed_filter;
  } else if (!fields.gt && !(modern && info.block && (fields.dp || fields.min_dp))) {
    info.status = RecordStatus::no_genotypes;
    info.read_counts = fields.ad;
  } else if (info.position == 0) {
    info.status = RecordStatus::telomere;
  }
  info.sample_lengths =
      fields.len && (info.block ? info.status == RecordStatus::used
                                : modern && passes && fields.gt && info.position > 0);
  info.has_depth = rules.min_depth > 0 && (fields.dp || fields.min_dp);
  info.has_dp = rules.max_depth > 0 && fields.dp;
  info.has_gq = rules.min_gq > 0 && fields.gq;

  const bool block_depth =
      modern && (info.block || info.sample_lengths) && (!rules.keep_zero_depth || !fields.gt);
  return {.gt = fields.gt,
          .dp = fields.dp && (block_depth || info.has_dp || (info.has_depth && !fields.min_dp)),
          .min_dp = fields.min_dp && (block_depth || info.has_depth),
          .gq = info.has_gq,
          .ft = fields.ft && heeds_filters && !rules.keep_filtered,
          .len = info.sample_lengths};
}

/// Applies the rules that depend on the calls, given each group's tally and counts, and returns the
/// site's status. If there is an outgroup, `ancestral` becomes its base, or kNoBase unless it has
/// exactly one. The `counts` of a site with too many missing calls are set to zero.
WINDROW_HD RecordStatus judge_site(const SiteRules& rules, const CallTally* tallies,
                                   AlleleCounts* counts, bool is_snp, Base& ancestral) {
  if (rules.outgroup != SiteRules::kNoOutgroup) {
    const std::uint32_t bases = counts[rules.outgroup].bases;
    ancestral = count_bits(bases) == 1 ? static_cast<Base>(lowest_bit(bases)) : kNoBase;
  }
  if (!rules.biallelic && rules.max_incomplete == ~0U && rules.min_maf == 0)
    return RecordStatus::used;
  unsigned bases = 0;
  std::uint32_t n = 0;
  std::uint32_t commonest = 0;
  for (Base base = 0; base < 4; ++base) {
    std::uint32_t copies = 0;
    for (std::uint32_t group = 0; group < rules.populations; ++group) {
      copies += counts[group].copies[base];
    }
    bases += copies > 0 ? 1 : 0;
    n += copies;
    if (copies > commonest) commonest = copies;
  }
  if (rules.biallelic && bases > 2) return RecordStatus::multi_allelic;
  // Frequency is judged first. Otherwise rare SNPs would be listed only if they were badly called,
  // and the uncalled share would be too high.
  if (is_snp && rules.min_maf > 0 &&
      (n == 0 || static_cast<double>(n - commonest) / n < rules.min_maf)) {
    return RecordStatus::too_rare;
  }
  std::uint32_t incomplete = 0;
  for (std::uint32_t group = 0; group < rules.populations; ++group) {
    incomplete += tallies[group].incomplete;
  }
  if (incomplete <= rules.max_incomplete) return RecordStatus::used;
  for (std::uint32_t group = 0; group < rules.groups; ++group) counts[group] = {};
  return RecordStatus::too_much_missing;
}

}  // namespace windrow
