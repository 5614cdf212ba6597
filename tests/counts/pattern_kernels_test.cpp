// The logic of the GPU's kernels for `introgression`, run on the host beside the CPU's sums.

#include "analyses/introgression/pattern_kernels.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <random>

#include "support/host_warp.hpp"

namespace windrow::gene_flow {
namespace {

TEST(PatternKernels, GiveTheSumsOfTheCpu) {
  constexpr std::size_t kGroups = 36;
  constexpr std::uint32_t kSites = 70;
  constexpr std::uint32_t kOutgroup = 0;
  TrioPlan plan;
  plan.names.resize(kGroups - 1);
  plan.trios = {{0, 1, 2}, {1, 34, 2}, {33, 5, 0}};
  const PairRows rows(plan);
  std::vector<std::uint32_t> places(kGroups - 1);
  std::iota(places.rbegin(), places.rend(), 1U);

  std::mt19937_64 random(4);
  std::vector<AlleleCounts> counts(kSites * kGroups);
  PatternWork work{rows, places, kOutgroup};
  PatternSummer summer(rows);
  Frequencies frequencies(places.size());
  std::vector<ExactSums> expected;
  std::uint32_t without_outgroup = 0;
  for (std::uint32_t site = 0; site < kSites; ++site) {
    const std::span<AlleleCounts> row(&counts[site * kGroups], kGroups);
    for (AlleleCounts& one : row) {
      if (site % 3 == 0 && random() % 4 == 0) continue;
      one.copies[1] = random() % 2 == 0 ? 0 : random() % 9;
      one.copies[3] = random() % 7 + (one.copies[1] == 0 ? 1 : 0);
      one.bases = (one.copies[1] > 0 ? 2 : 0) | (one.copies[3] > 0 ? 8 : 0);
    }
    work.add({site, 10});
    const Base base = rarer_base(10, row[kOutgroup]);
    const BaseShares outgroup = shares_of(row[kOutgroup], base);
    frequencies.read(row, places, base);
    row[kOutgroup].bases == 0 ? void(++without_outgroup)
                              : summer.add(frequencies, outgroup.p, outgroup.q);
    if (site != 40 && site + 1 != kSites) continue;
    ++work.cells;
    expected.push_back(summer.take_patterns());
  }
  const TrioTotals totals = summer.take_totals();
  expected.insert(expected.begin(), {totals.complete, totals.incomplete});

  const auto pairs = static_cast<std::uint32_t>(rows.pairs().size());
  std::vector<PatternJob::SiteFacts> facts(kSites);
  std::vector<BaseShares> by_site(kSites * places.size());
  std::vector<BaseShares> by_population(by_site.size());
  std::vector<SplitSum> sums((places.size() + std::size_t{5} * pairs) * places.size());
  SiteKinds kinds{};
  const PatternJob job{counts.data(), kGroups,           places.data(),
                       kGroups - 1,   kOutgroup,         rows.pairs().data(),
                       pairs,         work.sites.data(), kSites,
                       facts.data(),  by_site.data(),    by_population.data(),
                       &kinds,        sums.data()};
  for (std::uint32_t site = 0; site < kSites; ++site) job.read_site(site);
  test::run_warp(false, [&](test::HostWarp warp) {
    for (const SiteStretch& stretch : work.stretches) {
      for (std::uint32_t i = 0; i < 2 * (job.total_rows() + pairs); ++i)
        job.add_stretch(warp, stretch, i / 2, i % 2 * 32);
    }
  });

  EXPECT_GT(without_outgroup, 0U);
  EXPECT_EQ(kinds[kNoOutgroup], without_outgroup);
  EXPECT_EQ(kinds[kComplete], totals.complete_sites);
  std::vector<Sum> all_expected;
  for (const ExactSums& part : expected)
    all_expected.insert(all_expected.end(), part.sums.begin(), part.sums.end());
  std::vector<Sum> found(sums.size());
  std::transform(sums.begin(), sums.end(), found.begin(), std::mem_fn(&SplitSum::whole));
  EXPECT_TRUE(found == all_expected);
}

}  // namespace
}  // namespace windrow::gene_flow
