// The GPU's passes over haplotypes, run on the host beside the CPU's.

#include "haplotype/warp_passes.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <tuple>

#include "haplotype/random_panel.hpp"
#include "haplotype/strip.hpp"
#include "support/host_warp.hpp"

namespace windrow::test {
namespace {

pbwt::Strip random_strip(Random& random, std::uint32_t haplotypes, std::uint32_t markers) {
  const reference::Panel panel = random_panel(random, haplotypes, markers);
  std::vector<std::vector<std::uint64_t>> bits(markers,
                                               std::vector<std::uint64_t>(haplotypes / 64 + 1));
  std::vector<const std::uint64_t*> rows;
  for (std::uint32_t row = 0; row < markers; ++row) {
    for (std::uint32_t i = 0; i < haplotypes; ++i) {
      if (panel.haplotypes[i][row] == '1') bits[row][i / 64] |= std::uint64_t{1} << i % 64;
    }
    rows.push_back(bits[row].data());
  }
  pbwt::Strip strip(haplotypes, rows);
  for (std::uint32_t row = 0; row < markers; ++row) {
    for (const std::uint64_t word : bits[row]) strip.alt_copies[row] += std::popcount(word);
    strip.widths[row] = 0.1 * random.between(0, 9);
    if (row < 3 || row + 6 > markers) strip.cores.push_back({row, std::min(row, 200U)});
  }
  return strip;
}

template <class Measure, class Key>
void expect_warp_like_thread(const pbwt::Strip& strip, const Measure& measure, bool falling,
                             Key key) {
  const auto expected = pbwt::measure_on_cpu(strip, measure);
  std::vector<typename Measure::Result> actual(expected.size());
  pbwt::HostWorkspace work(strip);
  run_warp(falling, [&](HostWarp warp) {
    pbwt::measure_cores(pbwt::WarpPasses<HostWarp>{warp}, strip.view(), work.view(), measure, 0,
                        static_cast<std::uint32_t>(actual.size()), actual.data());
  });
  for (std::size_t core = 0; core < actual.size(); ++core) {
    EXPECT_EQ(key(actual[core]), key(expected[core])) << strip.haplotypes << ", core " << core;
  }
}

TEST(WarpPasses, MeasureWhatOneThreadDoes) {
  Random random(5);
  bool falling = false;
  for (const std::uint32_t haplotypes : {1, 2, 32, 33, 64, 97, 200, 2049}) {
    const pbwt::Strip strip = random_strip(random, haplotypes, haplotypes > 200 ? 4 : 260);
    const auto areas = [](pbwt::Areas of) { return std::tuple(of.first, of.second, of.decayed); };
    falling = !falling;
    expect_warp_like_thread(strip, pbwt::IhhMeasure{0, 0.05}, falling, areas);
    if (haplotypes > 200) continue;
    expect_warp_like_thread(strip, pbwt::IhhMeasure{haplotypes / 3, 0}, !falling, areas);
    expect_warp_like_thread(strip, pbwt::SpectrumMeasure{}, falling, [](pbwt::Spectrum of) {
      return std::tuple(of.squares, of.largest, of.groups);
    });
  }
}

}  // namespace
}  // namespace windrow::test
