#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "analyses/introgression/exact_sums.hpp"
#include "source/records/site.hpp"

namespace windrow::gene_flow {

/// The frequencies of a base and of the site's other one. Both are 0 without a call.
struct BaseShares {
  double p;
  double q;
};

WINDROW_HD BaseShares shares_of(const AlleleCounts& counts, Base base) {
  const auto n = static_cast<std::uint32_t>(counts.n());
  const std::uint32_t x = counts.copies[base];
  if (x == 0) return {0, n > 0 ? 1.0 : 0.0};
  return {static_cast<double>(x) / n, static_cast<double>(n - x) / n};
}

/// The frequencies of a site's two bases in some populations. A population without a call has 0
/// everywhere, so that its terms vanish, and so has the padding.
struct Frequencies {
  explicit Frequencies(std::size_t populations) : p(padded(populations)), q(p), called(p) {}

  /// Takes the populations at `places`. `p` is then the frequency of `base`.
  void read(std::span<const AlleleCounts> counts, std::span<const std::uint32_t> places,
            Base base) {
    carriers.clear();
    uncalled = 0;
    for (std::uint32_t i = 0; i < places.size(); ++i) {
      const AlleleCounts& one = counts[places[i]];
      const BaseShares shares = shares_of(one, base);
      called[i] = one.bases != 0 ? 1 : 0;
      p[i] = shares.p;
      q[i] = shares.q;
      if (shares.p > 0) carriers.push_back(i);
      if (one.bases == 0) ++uncalled;
    }
  }

  std::vector<double> p;
  std::vector<double> q;                ///< The frequency of the other base.
  std::vector<double> called;           ///< 1 or 0.
  std::vector<std::uint32_t> carriers;  ///< The populations whose `p` is above 0.
  std::size_t uncalled = 0;             ///< How many have no call.
};

/// Returns whichever of a site's two `bases` is the rarer in a population, or the first on a tie.
/// Most populations then lack it, and their terms can be passed over.
WINDROW_HD Base rarer_base(unsigned bases, const AlleleCounts& in) {
  const auto first = static_cast<Base>(lowest_bit(bases));
  const auto second = static_cast<Base>(lowest_bit(bases & (bases - 1)));
  return in.copies[first] <= in.copies[second] ? first : second;
}

}  // namespace windrow::gene_flow
