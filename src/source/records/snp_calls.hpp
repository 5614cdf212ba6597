#pragma once

// The rules that turn calls into the bits of a SNP's rows (see snp_rows.hpp). The CPU and the GPU
// share them.

#include <array>
#include <cstdint>

#include "core/host_device.hpp"
#include "source/records/alleles.hpp"
#include "source/records/planes.hpp"

namespace windrow {

/// Returns the ploidy of a call, or 0 if it counts as missing.
WINDROW_HD unsigned usable_copies(Call call, const SiteRules& rules) {
  const unsigned copies = call.copies(kNoBase) > 0 ? 0 : call.called();
  return copies == 1 && rules.ignores_haploids ? 0 : copies;
}

/// Returns a bit for each base of a call, or none if it counts as missing.
WINDROW_HD unsigned usable_bases(Call call, const SiteRules& rules) {
  unsigned bases = 0;
  for (Base base = 0; base < 4; ++base) bases |= call.copies(base) > 0 ? 1U << base : 0;
  return usable_copies(call, rules) > 0 ? bases : 0;
}

/// The two bases of a SNP.
struct SnpBases {
  Base counted;
  Base other;
};

/// The bases of a site, in the order in which its records list them.
class BaseOrder {
 public:
  WINDROW_HD void note(const AlleleMap& alleles) {
    for (std::uint32_t allele = 0; allele < alleles.size(); ++allele) {
      const Base base = alleles[allele];
      if (base == kNoBase || (known_ >> base & 1U) != 0) continue;
      known_ |= 1U << base;
      latest_first_ = latest_first_ << 2 | base;
    }
  }

  /// Takes a bit for each of two bases, and says which is listed later, and so counted.
  [[nodiscard]] WINDROW_HD SnpBases arrange(unsigned two_bases, Base ref) const {
    // An alignment lists no bases, but its first sequence stands for REF.
    const unsigned others = two_bases & ~(1U << ref);
    unsigned counted = lowest_bit(count_bits(others) == 1 ? others : others & (others - 1));
    for (unsigned place = count_bits(known_); place-- > 0;) {
      const unsigned base = latest_first_ >> 2 * place & 3U;
      if ((two_bases >> base & 1U) != 0) counted = base;
    }
    return {static_cast<Base>(counted),
            static_cast<Base>(lowest_bit(two_bases & ~(1U << counted)))};
  }

 private:
  unsigned known_ = 0;         ///< A bit for each base that has been listed.
  unsigned latest_first_ = 0;  ///< Those bases, at two bits each.
};

/// What the records of a site say about the order of one sample's copies.
struct CopyOrder {
  std::array<Base, 2> copies{kNoBase, kNoBase};  ///< Only bases other than REF are entered.
  bool phased = true;

  WINDROW_HD void note(const OrderedCall& ordered, Base ref) {
    WINDROW_UNROLL
    for (unsigned copy = 0; copy < 2; ++copy) {
      const Base base = ordered.copies[copy];
      if (base == kNoBase || base == ref) continue;
      copies[copy] = base;
      phased &= ordered.phased;
    }
  }
};

/// A sample's two bits in each of a SNP's rows.
struct SnpCallBits {
  std::uint32_t copies = 0;
  std::uint32_t marks = 0;
  bool is_unphased = false;  ///< Whether it is a heterozygote without a phase.
  bool is_polyploid = false;
};

WINDROW_HD SnpCallBits bits_in_snp(const OrderedCall& ordered, SnpBases bases,
                                   const SiteRules& rules) {
  const unsigned ploidy = usable_copies(ordered.call, rules);
  if (ploidy == 0 || ploidy > 2) return {0, 1, false, ploidy > 2};
  const unsigned counted = ordered.call.copies(bases.counted);
  if (counted == 0 || counted == ploidy) return {counted == 0 ? 0U : 3U, ploidy == 1 ? 2U : 0U};
  const bool is_first = ordered.copies[0] == bases.counted || ordered.copies[1] == bases.other;
  return {is_first ? 1U : 2U, 0, !ordered.phased};
}

}  // namespace windrow
