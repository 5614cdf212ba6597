#pragma once

// The sums over the genome from which D and the f4-ratio of every trio follow.
//
// A site adds (1 - pi) pj pk (1 - o) + pi (1 - pj) (1 - pk) o to the pattern in which population i
// differs from j and k. That is ABBA, BABA or BBAA, as i is P1, P2 or P3. The products of the pair
// j and k are made once and serve every i, so the sums are a matrix of pairs by populations.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "analyses/introgression/exact_sums.hpp"
#include "analyses/introgression/frequencies.hpp"
#include "analyses/introgression/trios.hpp"

namespace windrow::gene_flow {

/// Returns what a site adds to the row of the pair j and k. Its x is qi, and its y is pi.
WINDROW_HD RowTerm pattern_term(std::size_t row, BaseShares j, BaseShares k, BaseShares outgroup) {
  return {row, j.p * k.p * outgroup.q, j.q * k.q * outgroup.p};
}

/// Returns the term (p3 - p1)(p3 - o) of an f4-ratio's denominator. Its x is 1 if P1 has a call,
/// and its y is p1.
WINDROW_HD RowTerm denominator_term(std::size_t row, double p3, double o) {
  return {row, p3 * (p3 - o), o - p3};
}

/// Numbers the pairs of populations that some trio has.
class PairRows {
 public:
  static constexpr std::uint32_t kNone = ~0U;

  explicit PairRows(const TrioPlan& plan);

  [[nodiscard]] std::size_t populations() const { return populations_; }
  [[nodiscard]] const std::vector<std::array<std::uint32_t, 2>>& pairs() const { return pairs_; }
  /// Returns the place of a pair in `pairs`, in either order, or kNone.
  [[nodiscard]] std::uint32_t row(std::size_t one, std::size_t other) const {
    return rows_[one * populations_ + other];
  }

 private:
  std::size_t populations_;
  std::vector<std::array<std::uint32_t, 2>> pairs_;  ///< The first of each is the lower.
  std::vector<std::uint32_t> rows_;
};

/// The sums that need no jackknife: each trio's sites, and the denominator of its f4-ratio. Those
/// of the sites at which every population has a call do not depend on P2, and are kept apart.
struct TrioTotals {
  std::uint64_t complete_sites = 0;
  ExactSums complete;  ///< The denominators of those sites, as P3 by P1.
  /// For the other sites, a column for each P1 and three rows for each pair: the sites, and the
  /// denominators with the pair's first and with its second as P3.
  ExactSums incomplete;

  void add(TrioTotals more);
  [[nodiscard]] std::uint64_t sites(const PairRows& rows, const Trio& trio) const;
  [[nodiscard]] double denominator(const PairRows& rows, const Trio& trio) const;

  static void fields(auto& self, auto& visit) {
    visit(self.complete_sites, self.complete, self.incomplete);
  }
};

/// Returns the sum of the pattern in which member `member` of a trio differs from the other two.
inline Sum apart(const ExactSums& patterns, const PairRows& rows, const Trio& trio,
                 std::size_t member) {
  return patterns[rows.row(trio[(member + 1) % 3], trio[(member + 2) % 3]) * rows.populations() +
                  trio[member]];
}

/// Sums the sites of one batch. `rows` must outlive it.
class PatternSummer {
 public:
  explicit PatternSummer(const PairRows& rows);

  /// Adds a site at which the outgroup has the frequencies `o` and `not_o`.
  void add(const Frequencies& site, double o, double not_o);

  /// Each returns its sums so far, and starts them again.
  ExactSums take_patterns() { return patterns_.take(); }
  TrioTotals take_totals();

 private:
  void add_totals(const Frequencies& site, double o);

  const PairRows& rows_;
  std::vector<RowTerm> terms_;
  MatrixSummer patterns_;
  MatrixSummer complete_;
  MatrixSummer incomplete_;
  std::uint64_t complete_sites_ = 0;
};

}  // namespace windrow::gene_flow
