#pragma once

// Does on a GPU what PatternSummer does, with the same roundings. A warp takes one row of the sums
// for a stretch of sites. Its lanes first look at a site each, and then add the few sites that have
// a term to a column each.

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "analyses/introgression/patterns.hpp"
#include "core/warp.hpp"
#include "source/records/device_rows.hpp"

namespace windrow::gene_flow {

/// A site with two bases.
struct TrioSite {
  std::uint32_t row;
  std::uint32_t bases;
};

/// Consecutive sites of one cell of the jackknife's grid.
struct SiteStretch {
  static constexpr std::uint32_t kMostSites = 1024;  ///< The sum of their terms fits 64 bits.

  std::uint32_t cell;
  std::uint32_t begin;
  std::uint32_t end;
};

/// What a batch gives the GPU to sum.
struct PatternWork {
  const PairRows& rows;
  const std::vector<std::uint32_t>& places;  ///< Of the plan's populations among the groups.
  std::uint32_t outgroup;
  std::vector<TrioSite> sites{};
  std::vector<SiteStretch> stretches{};
  std::uint32_t cells = 0;  ///< Those that are complete.

  /// Adds a site to the cell after those.
  void add(TrioSite site) {
    const auto number = static_cast<std::uint32_t>(sites.size());
    if (stretches.empty() || stretches.back().cell != cells ||
        number - stretches.back().begin == SiteStretch::kMostSites) {
      stretches.push_back({cells, number, number});
    }
    ++stretches.back().end;
    sites.push_back(site);
  }
};

enum SiteKind : std::uint8_t { kNoOutgroup, kComplete, kIncomplete };
/// How many sites were of each kind.
using SiteKinds = std::array<std::uint32_t, 3>;

/// The input and output of the kernels. The sums and the kinds start as zeros.
struct PatternJob {
  struct SiteFacts {
    BaseShares outgroup;
    SiteKind kind;
  };

  const AlleleCounts* counts;
  std::uint32_t groups;
  const std::uint32_t* places;
  std::uint32_t populations;
  std::uint32_t outgroup;
  const std::array<std::uint32_t, 2>* pairs;
  std::uint32_t pair_count;
  const TrioSite* sites;
  std::uint32_t site_count;

  SiteFacts* facts;
  BaseShares* by_site;  ///< A row for each site, and the same with a row for each population.
  BaseShares* by_population;
  SiteKinds* kinds;
  /// Rows of `populations` sums: those of TrioTotals::complete and TrioTotals::incomplete, and
  /// then the patterns of each cell.
  SplitSum* sums;

  [[nodiscard]] WINDROW_HD std::uint32_t total_rows() const { return populations + 3 * pair_count; }

  /// Has one thread fill in the facts and the frequencies of a site.
  WINDROW_HD void read_site(std::size_t site) const {
    const AlleleCounts* const row = counts + std::size_t{sites[site].row} * groups;
    const Base base = rarer_base(sites[site].bases, row[outgroup]);
    SiteKind kind = kComplete;
    for (std::size_t i = 0; i < populations; ++i) {
      by_site[site * populations + i] = by_population[i * site_count + site] =
          shares_of(row[places[i]], base);
      if (row[places[i]].bases == 0) kind = kIncomplete;
    }
    if (row[outgroup].bases == 0) kind = kNoOutgroup;
    facts[site] = {shares_of(row[outgroup], base), kind};
    bump((*kinds)[kind]);
  }

  /// Returns a site's term in a row. The rows of the patterns follow the `total_rows`.
  [[nodiscard]] WINDROW_HD RowTerm term_of(std::size_t site, std::uint32_t row) const {
    const auto shares = [&](std::size_t i) { return by_population[i * site_count + site]; };
    const SiteKind kind = facts[site].kind;
    const BaseShares of_outgroup = facts[site].outgroup;
    if (row < populations)
      return kind == kComplete ? denominator_term(row, shares(row).p, of_outgroup.p) : RowTerm{};
    if (row >= total_rows()) {
      const std::array<std::uint32_t, 2> pair = pairs[row - total_rows()];
      return pattern_term(row, shares(pair[0]), shares(pair[1]), of_outgroup);
    }
    if (kind != kIncomplete) return {};
    const std::uint32_t which = (row - populations) % 3;
    const BaseShares j = shares(pairs[(row - populations) / 3][0]);
    const BaseShares k = shares(pairs[(row - populations) / 3][1]);
    if (j.p + j.q == 0 || k.p + k.q == 0) return {};
    if (which == 0) return {row, 1, 0};
    return denominator_term(row, which == 1 ? j.p : k.p, of_outgroup.p);
  }

  /// Has a warp add a stretch to up to 32 columns of a row, from `first_column` on.
  template <class Warp>
  WINDROW_HD void add_stretch(Warp warp, SiteStretch stretch, std::uint32_t row,
                              std::uint32_t first_column) const {
    const bool is_pattern = row >= total_rows();
    const bool has_column = first_column + warp.lane() < populations;
    const std::uint32_t column = has_column ? first_column + warp.lane() : 0;
    std::int64_t sum = 0;
    for (std::size_t first = stretch.begin; first < stretch.end; first += windrow::kLanes) {
      const std::size_t own = first + warp.lane();
      const RowTerm term = own < stretch.end ? term_of(own, row) : RowTerm{};
      for (std::uint32_t left = warp.ballot(term.a != 0 || term.b != 0); left != 0;
           left &= left - 1) {
        const unsigned from = lowest_bit(left);
        const BaseShares shares = by_site[(first + from) * populations + column];
        const double x = is_pattern ? shares.q : shares.p + shares.q > 0 ? 1 : 0;
        const double a = shuffle_wide(warp, term.a, from);
        sum += to_units(x * a + shares.p * shuffle_wide(warp, term.b, from));
      }
    }
    const std::size_t place = row + (is_pattern ? std::size_t{stretch.cell} * pair_count : 0);
    if (has_column && sum != 0)
      SplitSum::of(static_cast<Sum>(sum)).add_to_shared(sums[place * populations + column]);
  }
};

/// What the kernels have summed: see PatternJob.
struct PatternSums {
  std::vector<SplitSum> sums;
  SiteKinds kinds{};
};

/// Throws GpuError.
PatternSums sum_patterns_on_gpu(const DeviceRows& device, const PatternWork& work);

}  // namespace windrow::gene_flow
