// The GPU's passes over haplotypes, run on the host beside the CPU's.

#include <gtest/gtest.h>

#include <bit>
#include <list>
#include <tuple>

#include "analyses/haplotype/transposed.hpp"
#include "analyses/haplotype/warp_passes.hpp"
#include "haplotype/random_panel.hpp"
#include "support/gpu.hpp"
#include "support/host_warp.hpp"

namespace windrow::test {
namespace {

/// Without widths and cores.
pbwt::ScoringTask transpose(const reference::Panel& panel) {
  const auto haplotypes = static_cast<std::uint32_t>(panel.haplotypes.size());
  const std::size_t markers = panel.positions.size();
  static std::list<std::vector<std::vector<std::uint64_t>>> kept;  // The tasks point into these.
  auto& bits = kept.emplace_back(markers, std::vector<std::uint64_t>(haplotypes / 64 + 1));
  std::vector<const std::uint64_t*> rows;
  for (std::uint32_t row = 0; row < markers; ++row) {
    for (std::uint32_t i = 0; i < haplotypes; ++i) {
      if (panel.haplotypes[i][row] == '1') bits[row][i / 64] |= std::uint64_t{1} << i % 64;
    }
    rows.push_back(bits[row].data());
  }
  pbwt::ScoringTask transposed(haplotypes, rows);
  for (std::uint32_t row = 0; row < markers; ++row) {
    for (const std::uint64_t word : bits[row]) transposed.alt_copies[row] += std::popcount(word);
  }
  return transposed;
}

pbwt::ScoringTask random_haplotypes(Random& random, std::uint32_t haplotypes,
                                    std::uint32_t markers) {
  pbwt::ScoringTask transposed = transpose(random_panel(random, haplotypes, markers));
  for (std::uint32_t row = 0; row < markers; ++row) {
    transposed.widths[row] = 0.1 * random.between(0, 9);
    if (row < 3 || row + 6 > markers) transposed.cores.push_back({row, std::min(row, 200U)});
  }
  return transposed;
}

/// A GPU's scratch memory holds what earlier tasks left there, so no result may depend on it.
void fill_with_rubbish(const pbwt::Workspace& work, const pbwt::ScoringTask& task) {
  constexpr std::uint32_t kRubbish = 0xDEAD'BEEF;
  for (std::uint32_t* array : {work.order, work.starts, work.spare_order, work.spare_starts})
    std::fill_n(array, task.haplotypes, kRubbish);
  std::fill_n(work.breaks, task.haplotypes + 1, pbwt::Break{kRubbish, kRubbish, kRubbish});
  std::fill_n(work.lost, task.longest_reach() + 1, pbwt::PairCounts{kRubbish, kRubbish, kRubbish});
}

template <class Measure, class Key>
void expect_warp_like_thread(const pbwt::ScoringTask& transposed, const Measure& measure,
                             bool falling, Key key) {
  const auto expected = pbwt::measure_on_cpu(transposed, measure);
  std::vector<typename Measure::Result> actual(expected.size());
  pbwt::HostWorkspace work(transposed);
  fill_with_rubbish(work.view(), transposed);
  run_warp(falling, [&](HostWarp warp) {
    pbwt::measure_cores(pbwt::WarpPasses<HostWarp>{warp}, work.transposed(), work.view(), measure,
                        0, static_cast<std::uint32_t>(actual.size()), actual.data());
  });
  for (std::size_t core = 0; core < actual.size(); ++core) {
    EXPECT_EQ(key(actual[core]), key(expected[core])) << transposed.haplotypes << ", core " << core;
  }
}

auto key_of_areas(pbwt::Areas of) {
  return std::tuple(of.first, of.second, of.decayed);
}

TEST(WarpPasses, MeasureWhatOneThreadDoes) {
  Random random(5);
  bool falling = false;
  for (const std::uint32_t haplotypes : {1, 2, 32, 33, 64, 97, 200, 2049}) {
    const pbwt::ScoringTask transposed =
        random_haplotypes(random, haplotypes, haplotypes > 200 ? 4 : 260);
    falling = !falling;
    expect_warp_like_thread(transposed, pbwt::IhhMeasure{0, 0.05}, falling, key_of_areas);
    if (haplotypes > 200) continue;
    expect_warp_like_thread(transposed, pbwt::IhhMeasure{haplotypes / 3, 0}, !falling,
                            key_of_areas);
    expect_warp_like_thread(
        transposed, pbwt::GroupSizesMeasure{}, falling,
        [](pbwt::HaplotypeGroupSizes of) { return std::tuple(of.squares, of.largest, of.groups); });
  }
}

TEST(LongFlanks, GoingFromBreakToBreakGivesTheBitsOfGoingRowByRow) {
  Random random(8);
  constexpr std::uint32_t kMarkers = 4000;
  for (const std::uint32_t haplotypes : {2, 9, 40}) {
    pbwt::ScoringTask transposed = transpose(clonal_panel(random, haplotypes, kMarkers));
    for (std::uint32_t row = 0; row < kMarkers; ++row) {
      transposed.widths[row] = random.between(0, 20'000);
      if (row % 7 == 0) transposed.cores.push_back({row, std::min(row, 2500U)});
    }
    pbwt::ScoringTask summed = transposed;
    summed.sum_widths();
    ASSERT_FALSE(pbwt::IhhMeasure::walks_each_row(pbwt::HostWorkspace(summed).transposed(),
                                                  summed.cores.back(),
                                                  {nullptr, haplotypes + 1, 2500}));
    pbwt::ScoringTask few = summed;
    few.cores.erase(few.cores.begin(), few.cores.end() - 2);
    for (const pbwt::IhhMeasure measure :
         {pbwt::IhhMeasure{0, 0.05}, {0, 0.6}, {haplotypes / 2, 0}, {haplotypes / 2, 0.3}}) {
      const auto expected = pbwt::measure_on_cpu(transposed, measure);
      const auto actual = pbwt::measure_on_cpu(summed, measure);
      for (std::size_t core = 0; core < actual.size(); ++core)
        ASSERT_EQ(key_of_areas(actual[core]), key_of_areas(expected[core])) << core;
      expect_warp_like_thread(few, measure, measure.first_population > 0, key_of_areas);
    }
  }
}

TEST(LongFlanks, GiveTheSameBitsOnTheGpu) {
  REQUIRE_GPU();
  Random random(10);
  constexpr std::uint32_t kMarkers = 6000;
  pbwt::ScoringTask transposed = transpose(clonal_panel(random, 70, kMarkers));
  for (std::uint32_t row = 0; row < kMarkers; ++row) {
    transposed.widths[row] = random.between(0, 20'000);
    transposed.cores.push_back({row, std::min(row, 4000U)});
  }
  pbwt::ScoringTask summed = transposed;
  summed.sum_widths();
  for (const pbwt::IhhMeasure measure : {pbwt::IhhMeasure{0, 0.05}, {30, 0}}) {
    const auto expected = pbwt::measure_on_cpu(transposed, measure);
    const auto actual = pbwt::measure_on_gpu(*start_gpus({}).front(), summed, measure);
    for (std::size_t core = 0; core < actual.size(); ++core)
      ASSERT_EQ(key_of_areas(actual[core]), key_of_areas(expected[core])) << core;
  }
}

TEST(LongFlanks, SumsThatWouldRoundAreMadeRowByRow) {
  Random random(9);
  pbwt::ScoringTask transposed = transpose(clonal_panel(random, 10, 1000));
  transposed.cores = {{999, 999}};
  for (const double width : {0.1, 1e12, 1e14}) {
    transposed.distances.clear();
    transposed.widths.assign(1000, width);
    transposed.sum_widths();
    EXPECT_TRUE(pbwt::IhhMeasure::walks_each_row(pbwt::HostWorkspace(transposed).transposed(),
                                                 transposed.cores[0], {nullptr, 3, 999}));
  }
}

}  // namespace
}  // namespace windrow::test
