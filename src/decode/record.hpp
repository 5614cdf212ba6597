#pragma once

// What a record is to a scan, in any file format, and the rules that keep or skip it.

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/host_device.hpp"
#include "decode/site.hpp"

namespace windrow {

/// Whether a record is used and, if not, why.
enum class Fate : std::uint8_t {
  used,
  not_a_site,
  failed_filter,
  no_genotypes,
  telomere,
  multi_allelic,
  too_much_missing,
  not_callable,
  outside_regions,
  blank,  ///< An empty line, which is no record at all.
};
inline constexpr std::size_t kFates = static_cast<std::size_t>(Fate::blank);

/// The part of a record's fixed columns that outlives the counting of its calls.
struct RecordInfo {
  std::int64_t position = 0;
  std::int64_t last = 0;  ///< The end of a gVCF block, else `position`.
  Fate fate = Fate::used;
  Base ref = kNoBase;
  Base ancestral = kNoBase;
  bool snp = false;             ///< ALT holds a base.
  bool invariant = false;       ///< ALT holds nothing but `.`, `<NON_REF>` or `<*>`.
  bool sample_lengths = false;  ///< A block whose length FORMAT gives for each sample.
  bool has_depth = false;       ///< FORMAT has the field that `min_depth` asks for.
  bool has_gq = false;
};

/// The base of each of a record's alleles, by their numbers in GT.
class AlleleMap {
 public:
  WINDROW_HD void push(Base base) {
    if (count_ < kPacked) {
      packed_ |= std::uint64_t{base} << 4 * count_;
    } else if (base != kNoBase) {
      late_[base] = count_;
    }
    ++count_;
  }

  [[nodiscard]] WINDROW_HD std::uint32_t size() const { return count_; }

  [[nodiscard]] WINDROW_HD Base operator[](std::uint32_t allele) const {
    if (allele < kPacked) return static_cast<Base>(packed_ >> 4 * allele & 7);
    WINDROW_UNROLL
    for (Base base = 0; base < 4; ++base) {
      if (late_[base] == allele) return base;
    }
    return kNoBase;
  }

 private:
  static constexpr std::uint32_t kPacked = 16;
  std::uint64_t packed_ = 0;
  std::array<std::uint32_t, 4> late_{};  ///< For each base, its number if that is kPacked or more.
  std::uint32_t count_ = 0;
};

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
  std::uint32_t min_gq = 0;
  std::uint32_t max_incomplete = ~0U;  ///< Calls that may lack a copy, over all populations.
  bool keep_filtered = false;
  bool biallelic = false;
  bool ancestral_from_info = false;
  bool ancestral_from_ref = false;
};

/// Sets `fate`, `invariant` and `ancestral` from what the fixed columns hold.
/// `other_alleles` is whether ALT has any that is neither a base nor a placeholder.
WINDROW_HD void classify(RecordInfo& info, const SiteRules& rules, bool one_base_ref,
                         bool other_alleles, bool passes, bool has_genotypes) {
  info.invariant = !info.snp && !other_alleles;
  if (rules.ancestral_from_ref) info.ancestral = info.ref;
  if (!one_base_ref || !(info.snp || info.invariant)) {
    info.fate = Fate::not_a_site;
  } else if (!passes && !rules.keep_filtered) {
    info.fate = Fate::failed_filter;
  } else if (!has_genotypes) {
    info.fate = Fate::no_genotypes;
  } else if (info.position == 0) {
    info.fate = Fate::telomere;
  }
}

/// Applies the rules that depend on the calls, given each group's tally and counts.
/// An outgroup overrules `ancestral`.
WINDROW_HD Fate judge_site(const SiteRules& rules, const CallTally* tallies,
                           const AlleleCounts* counts, Base& ancestral) {
  if (rules.outgroup != SiteRules::kNoOutgroup) {
    const std::uint32_t bases = counts[rules.outgroup].bases;
    ancestral = count_bits(bases) == 1 ? static_cast<Base>(lowest_bit(bases)) : kNoBase;
  }
  if (!rules.biallelic && rules.max_incomplete == ~0U) return Fate::used;
  std::uint32_t bases = 0;
  std::uint32_t incomplete = 0;
  for (std::uint32_t group = 0; group < rules.populations; ++group) {
    bases |= counts[group].bases;
    incomplete += tallies[group].incomplete;
  }
  if (rules.biallelic && count_bits(bases) > 2) return Fate::multi_allelic;
  return incomplete > rules.max_incomplete ? Fate::too_much_missing : Fate::used;
}

}  // namespace windrow
