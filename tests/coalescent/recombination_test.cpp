// The null with recombination, and the closed form of a history's spectrum. The comparisons with
// msprime are in tests/python/test_calibration.py.

#include <fmt/format.h>

#include <numeric>

#include "cli/shell.hpp"
#include "coalescent/fixture.hpp"
#include "methods/coalescent/demography.hpp"
#include "methods/coalescent/expectations.hpp"
#include "methods/coalescent/recombining.hpp"
#include "support/gpu.hpp"
#include "support/host_warp.hpp"

namespace windrow::test {
namespace {

using testing::HasSubstr;

/// Returns the expected length of the branches with each number of copies below them.
std::vector<double> lengths_in_closed_form(const coalescent::History& history,
                                           std::uint32_t copies) {
  std::vector<double> lengths(copies + 1);
  for (std::uint32_t carriers = 1; carriers < copies; ++carriers) {
    std::vector<double> weights;
    coalescent::add_branch_weights(copies, carriers, weights);
    for (const coalescent::Epoch& epoch : history) {
      for (std::uint32_t j = 2; j < weights.size(); ++j)
        lengths[carriers] +=
            weights[j] * epoch.size * coalescent::time_apart(j, epoch.clock, epoch.end_clock);
    }
  }
  return lengths;
}

TEST(ClosedForm, IsTwoOverIForAConstantSize) {
  const coalescent::Demography constant("");
  for (const std::uint32_t copies : {2U, 7U, 300U}) {
    const std::vector<double> lengths = lengths_in_closed_form(constant.of("", ""), copies);
    for (std::uint32_t i = 1; i < copies; ++i) EXPECT_NEAR(lengths[i] * i, 2, 1e-7) << i;
  }
}

/// Its reals start with a value that no result may depend on.
struct MemoryForTree : coalescent::MovingTreeMemory {
  explicit MemoryForTree(std::uint32_t leaves) : MovingTreeMemory(leaves) {
    std::fill(reals.begin(), reals.end(), -1);
  }
};

TEST(MovingTree, KeepsTheExpectedSpectrumOfItsHistoryAlongTheSequence) {
  constexpr std::uint32_t kCopies = 50;
  const coalescent::Demography sizes(test_data_path("sizes.tsv"));
  const coalescent::History& history = sizes.of("", "");
  const std::vector<double> expected = lengths_in_closed_form(history, kCopies);
  EXPECT_NEAR(coalescent::expected_tree_length(history, kCopies),
              std::accumulate(expected.begin(), expected.end(), 0.0), 1e-9);
  const MemoryForTree memory(kCopies);
  coalescent::MovingTree tree(Solo{}, {1, kCopies, history.data()}, memory.view);
  tree.start(0);
  const double* const lengths = tree.move_to(200'000);
  for (std::uint32_t i = 1; i < kCopies; ++i) EXPECT_NEAR(lengths[i] / expected[i], 1, 0.05) << i;
}

TEST(MovingTree, StopsOnTheWayChangeNothing) {
  const coalescent::Demography constant("");
  const MemoryForTree memory(30);
  coalescent::MovingTree tree(Solo{}, {5, 30, constant.of("", "").data()}, memory.view);
  const auto lengths_at = [&](double position) {
    const double* const lengths = tree.move_to(position);
    return std::vector(lengths, lengths + 31);
  };
  tree.start(3);
  const std::vector<double> direct = lengths_at(40);
  tree.start(3);
  for (int position = 1; position < 40; ++position) lengths_at(position);
  EXPECT_EQ(lengths_at(40), direct);
}

TEST(MovingTree, AWarpGivesTheSumsOfOneThread) {
  const coalescent::Demography sizes(test_data_path("sizes.tsv"));
  for (const std::uint32_t leaves : {5U, 72U, 288U}) {
    const std::vector<coalescent::Sample> samples{
        {leaves, 3}, {leaves, 70}, {leaves - 3, 41}, {leaves - 1, 5}, {leaves - 1, 9}};
    const std::vector<double> rhos{2, 2, 2, 15, 15};
    const coalescent::SampleList list{{9, leaves, sizes.of("", "").data()}, samples.data(), 5, 70};
    const MemoryForTree memory(leaves);
    std::vector<double> shares(70);
    for (std::uint32_t replicate = 0; replicate < 2; ++replicate) {
      std::vector<coalescent::SiteSums> sums(samples.size());
      const auto simulate = [&](auto warp) {
        coalescent::simulate_recombining_samples(warp, list, rhos.data(), replicate, memory.view,
                                                 shares.data(), sums.data(), 1);
      };
      const auto outcome = [&] {
        std::vector<double> numbers = memory.reals;
        for (const auto& one : sums)
          numbers.insert(numbers.end(), {one.differences, one.derived, one.singletons});
        return numbers;
      };
      simulate(Solo{});
      const std::vector<double> expected = outcome();
      sums.assign(sums.size(), {});
      run_warp(replicate == 0, simulate);
      EXPECT_EQ(outcome(), expected) << leaves;
    }
  }
}

class RecombinationProgram : public ShellTest {
 protected:
  static constexpr const char* kScan =
      "windrow scan in.vcf.gz --pops pops.tsv --stats tajima_d,fay_wu_h --null 200 ";
  static constexpr const char* kSimulate = "windrow simulate coalescent -n 12 --replicates 300 ";

  RecombinationProgram() {
    folder.write("even.map", "chr1 . 0 1\nchr1 . 0.2 200001\nchr2 . 0 1\nchr2 . 0.1 100001\n");
  }
};

TEST_F(RecombinationProgram, NothingButTheModelAndTheWindowChangesAP) {
  const std::string scan = std::string(kScan) + "--demography 8000 --recombination ";
  const std::string expected = output_of(scan + "1e-8 --threads 1");
  EXPECT_EQ(output_of(scan + "1e-8 --threads 3 --chunk-size 5kB"), expected);
  EXPECT_EQ(output_of(scan + "even.map"), expected);
  EXPECT_NE(output_of(scan + "2e-8"), expected);
  EXPECT_EQ(output_of(scan + "0"), output_of(kScan));
  EXPECT_EQ(
      output_of(fmt::format("for n in 1 2; do {}even.map --split contig --shard $n -o $n.part; "
                            "done; windrow merge *.part",
                            scan)),
      expected);
  const Table alone = Table::parse(output_of(scan + "1e-8 --region chr1:10001-20000 --only hills"));
  EXPECT_EQ(alone.column("tajima_d_p.hills")[0],
            Table::parse(expected).column("tajima_d_p.hills")[1]);
}

TEST_F(RecombinationProgram, AGpuChangesNothing) {
  REQUIRE_GPU();
  for (const std::string& job : {std::string(kScan), std::string(kScan) + "--window 50kb ",
                                 std::string(kSimulate) + "--theta 5 --length 10kb ",
                                 std::string(kSimulate) + "-S 9 --length 50kb --spectrum "}) {
    const std::string command = job + "--demography 8000 --recombination 1e-8 --backend ";
    EXPECT_EQ(output_of(command + "cuda"), output_of(command + "cpu"));
  }
}

TEST_F(RecombinationProgram, ALocusTakesItsLengthFromARateOrAMap) {
  const std::string simulate = std::string(kSimulate) + "-S 20 --demography 8000 --recombination ";
  const Table by_rate = Table::parse(output_of(simulate + "1e-8 --length 50000"));
  const Table by_map = Table::parse(output_of(simulate + "even.map --region chr1:1-50001"));
  EXPECT_EQ(by_map.column("tajima_d"), by_rate.column("tajima_d"));
}

TEST_F(RecombinationProgram, SaysWhatIsLacking) {
  const std::string scan = kScan;
  expect_failure(scan + "--recombination 1e-8", 2, "--demography");
  expect_failure(scan + "--demography 8000 --recombination 1.2", 2, "each base");
  expect_failure(scan + "--demography 8000 --recombination 1,5e-8", 2, "comma");
  expect_failure(scan + "--demography 8000 --recombination 1e-8 --window genome", 2, "one contig");
  expect_failure(scan + "--demography 8000 --recombination lost.map", 1, "lost.map");
  expect_failure("sed -i /chr2/d even.map; " + scan + "--demography 8000 --recombination even.map",
                 1, "another --recombination");
  expect_failure(scan + "--demography fit", 2, "--mutation-rate");
  expect_failure(scan + "--demography fit --mutation-rate 1e-7 --split contig", 2,
                 "windrow demography");
  expect_failure(std::string(kSimulate) + "-S 5 --demography 8000 --recombination 1e-8", 2,
                 "--length");
  expect_failure(std::string(kSimulate) + "-S 5 --demography fit", 2, "no data to fit");
}

TEST_F(RecombinationProgram, TheTableOfAFitGivesTheSamePAgain) {
  const std::string scan = std::string(kScan) + "--recombination 1e-8 --demography ";
  const Outcome fitted = run(scan + "fit --mutation-rate 1e-7 --fitted fit.tsv");
  EXPECT_THAT(fitted.err, HasSubstr("coast, unfolded spectrum of 20 copies, misfit"));
  EXPECT_EQ(output_of(scan + "fit.tsv"), fitted.out);
  const std::string alone = "windrow demography in.vcf.gz --pops pops.tsv --mutation-rate 1e-7 ";
  EXPECT_EQ(output_of(alone + "--threads 3 --chunk-size 5kB"), output_of("cat fit.tsv"));
  EXPECT_THAT(output_of("windrow plot fit.tsv"), HasSubstr("of generations ago"));
  expect_failure(alone + "--region chr1:1-20000", 1, "at least 1000 SNPs");
}

}  // namespace
}  // namespace windrow::test
