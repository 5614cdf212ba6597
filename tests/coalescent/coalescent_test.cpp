#include <fmt/format.h>

#include <map>

#include "cli/shell.hpp"
#include "coalescent/fixture.hpp"
#include "methods/coalescent/demography.hpp"
#include "reference/coalescent.hpp"
#include "support/gpu.hpp"
#include "support/host_warp.hpp"

namespace windrow::test {
namespace {

Table coalescent_table(const CoalescentRequest& request) {
  return Table::parse(coalescent_text(request));
}

TEST(Coalescent, SpectrumIsThetaOverI) {
  // 37 copies are a part of a larger tree.
  for (const std::uint32_t copies : {2, 12, 37}) {
    CoalescentRequest request = with_theta(copies, 6, 60'000);
    request.table = CoalescentTable::spectrum;
    const Table table = coalescent_table(request);
    ASSERT_EQ(table.rows.size(), copies - 1);
    for (std::size_t i = 1; i < copies; ++i) {
      const double expected = 6.0 / static_cast<double>(i);
      EXPECT_NEAR(table.number(i - 1, "expected"), expected, 1e-8);
      EXPECT_NEAR(table.number(i - 1, "mean_sites"), expected, 4 * table.number(i - 1, "se"));
      EXPECT_LT(table.number(i - 1, "se"), 0.03 * expected);
    }
    // The sites of two copies have a variance of theta + theta^2.
    if (copies == 2) {
      EXPECT_NEAR(table.number(0, "se"), std::sqrt(42.0 / 60'000), 1e-3);
    }
  }
}

TEST(Coalescent, DistributionsAreThoseOfMsprime) {
  const Table expected = Table::parse(read_file(test_data_path("msprime/distributions.tsv")));
  std::map<std::string, Distribution> ours;
  for (const std::string history : {"constant", "bottleneck"}) {
    CoalescentRequest request = with_theta(38, 5, 20'000);
    request.demography = test_data_path("msprime/sizes.tsv");
    request.population = history;
    const Table table = coalescent_table(request);
    for (const char* name : {"tajima_d", "segregating", "tmrca"})
      ours[history + name] = {table, name};
  }
  ASSERT_GT(expected.rows.size(), 100);
  for (const Strings& row : expected.rows) {
    EXPECT_NEAR(ours.at(row[0] + row[1]).share(std::stod(row[2])), std::stod(row[3]),
                kolmogorov_limit(20'000, 30'000))
        << join(row, " ");
  }
  EXPECT_GT(ours["constanttajima_d"].share(1) - ours["bottlenecktajima_d"].share(1), 0.1);
}

TEST(Coalescent, FixedSitesAreDistributedAsInTheNaiveTwin) {
  const TempDir dir;
  const std::vector<std::tuple<int, int, reference::Sizes>> cases{
      {5, 3, {{0, 100}}},
      {17, 12, {{0, 5000}, {300, 100}, {350, 1e5}}},
      {33, 8, {{0, 1e6}, {4000, 1000}}}};
  std::mt19937_64 random(1);
  for (const auto& [copies, sites, sizes] : cases) {
    std::map<std::string, Distribution> naive;
    for (int replicate = 0; replicate < 2000; ++replicate) {
      for (const auto& [name, value] : reference::simulate_locus(copies, sites, sizes, random))
        naive[name].values.push_back(static_cast<double>(value));
    }
    std::string text = "generations\tsize\n";
    for (const auto& [when, size] : sizes) text += fmt::format("{}\t{}\n", when, size);
    CoalescentRequest request = with_sites(copies, sites, 6000);
    request.demography = dir.write("sizes.tsv", text);
    const Table table = coalescent_table(request);
    for (std::size_t column = 1; column < table.columns.size(); ++column) {
      const Distribution ours(table, table.columns[column]);
      Distribution& theirs = naive.at(table.columns[column]);
      std::sort(theirs.values.begin(), theirs.values.end());
      for (std::size_t i = 0; i < ours.values.size(); i += 100) {
        const double bound = ours.values[i] + 1e-7;
        ASSERT_NEAR(ours.share(bound), theirs.share(bound), kolmogorov_limit(2000, 6000))
            << table.columns[column] << " of " << copies << " copies at " << bound;
      }
    }
  }
}

TEST(Coalescent, QuantilesAreThoseOfTheReplicates) {
  CoalescentRequest request = with_theta(10, 0.7, 501);
  const Table replicates = coalescent_table(request);
  request.table = CoalescentTable::quantiles;
  request.quantiles = {0, 1, 0.251};
  const Table quantiles = coalescent_table(request);
  const Distribution d(replicates, "tajima_d");
  EXPECT_LT(d.size(), 500);
  EXPECT_EQ(quantiles.number(0, "tajima_d"), d.values.front());
  EXPECT_EQ(quantiles.number(1, "tajima_d"), d.values.back());
  const Distribution heights(replicates, "tmrca");
  EXPECT_NEAR(quantiles.number(2, "tmrca"), (heights.values[125] + heights.values[126]) / 2, 1e-7);
}

/// A small population that was once enormous, so a few of its branches outweigh all the others.
struct LopsidedTree {
  std::vector<coalescent::Epoch> history{{0, 0, 0.7, 1}, {0.7, 0.7, INFINITY, 1e6}};
  coalescent::TreeModel model{5, 64, history.data()};
  std::vector<double> reals = std::vector<double>(coalescent::Tree::reals(64));
  std::vector<std::uint32_t> words = std::vector<std::uint32_t>(coalescent::Tree::words(64));
  coalescent::Tree tree{64, reals.data(), words.data()};
};

TEST(Coalescent, MutationsFallByLengthEvenWhenProposalsRunOut) {
  const LopsidedTree big;
  constexpr std::uint32_t kCopies = 4;
  constexpr std::uint32_t kMutations = 1000;
  std::uint32_t ran_out = 0;
  for (std::uint32_t replicate = 0; replicate < 12; ++replicate) {
    coalescent::grow(Solo{}, big.model, replicate, kCopies, big.tree);
    std::array<double, kCopies + 1> lengths{};
    for (std::uint32_t branch = 0; branch < big.tree.root; ++branch)
      lengths.at(big.tree.carriers[branch]) += big.tree.length(branch);
    std::array<double, kCopies> hits{};
    for (std::uint32_t i = 0, kept = 0; i < kMutations; ++i) {
      ++hits.at(coalescent::place_mutation(big.model.mutation_key(replicate, i), big.tree, kCopies,
                                           kept));
      ran_out += kept == big.tree.root ? 1 : 0;
    }
    for (std::uint32_t carriers = 1; carriers < kCopies; ++carriers) {
      EXPECT_NEAR(hits[carriers] / kMutations,
                  lengths[carriers] / (lengths[1] + lengths[2] + lengths[3]), 0.06);
    }
  }
  EXPECT_GT(ran_out, kMutations);
}

TEST(Coalescent, ASweepByAWarpOrAloneGivesWhatEachSampleWouldHaveByItself) {
  const LopsidedTree big;
  const std::vector<coalescent::Sample> samples{{64, 1},  {64, 70}, {63, 33}, {40, 5},
                                                {40, 90}, {4, 40},  {2, 3}};
  const coalescent::SampleList list{big.model, samples.data(), 7, 90};
  std::vector<std::uint32_t> branches(90);
  for (std::uint32_t replicate = 0; replicate < 24; ++replicate) {
    std::vector<coalescent::SiteSums> sums(samples.size());
    const auto sweep = [&](auto warp) {
      coalescent::simulate_samples(warp, list, replicate, big.tree, branches.data(), sums.data(),
                                   1);
    };
    if (replicate < 6) {
      run_warp(replicate % 2 == 0, sweep);
    } else {
      sweep(Solo{});
    }
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const auto alone =
          coalescent::simulate_locus({big.model, samples[i], 0}, replicate, big.tree, nullptr).sums;
      EXPECT_EQ(sums[i].differences, alone.differences) << replicate << " " << i;
      EXPECT_EQ(sums[i].derived, alone.derived);
      EXPECT_EQ(sums[i].singletons, alone.singletons);
      EXPECT_EQ(sums[i].derived_singletons, alone.derived_singletons);
    }
  }
}

class CoalescentProgram : public ShellTest {
 protected:
  void expect_same_tables(const Strings& commands) {
    folder.write("sizes.tsv", read_file(test_data_path("sizes.tsv")));
    for (const std::string options :
         {" -n 300 -S 20 --replicates 3000 --demography sizes.tsv",
          " -n 19 --theta 3 --replicates 40000 --quantiles 0.1,0.5",
          " -n 5008 --theta 9 --replicates 600 --spectrum --seed 18446744073709551615"}) {
      const std::string expected =
          output_of("windrow simulate coalescent --backend cpu --threads 1" + options);
      for (const std::string& command : commands)
        EXPECT_TRUE(output_of(command + options) == expected) << command << options;
    }
  }
};

TEST_F(CoalescentProgram, ThreadsAndSimdChangeNothingButTheSeedDoes) {
  expect_same_tables({"WINDROW_SIMD=scalar windrow simulate coalescent --threads 3"});
  const std::string command = "windrow simulate coalescent -n 9 -S 4 --replicates 5";
  EXPECT_EQ(output_of(command), output_of(command + " --seed 1"));
  EXPECT_NE(output_of(command), output_of(command + " --seed 2"));
}

TEST_F(CoalescentProgram, GpuGivesTheSameBytes) {
  REQUIRE_GPU();
  expect_same_tables({"windrow simulate coalescent --backend cuda"});
}

TEST_F(CoalescentProgram, RefusesBadParameters) {
  folder.write("sizes.tsv", "generations size\n0 10\n5 1e9\n");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"--theta 1", "with -n"},
      {"-n 1 --theta 1", "at least 2"},
      {"-n 10", "either --theta"},
      {"-n 10 --theta 1 -S 3", "--segregating"},
      {"-n 10 --theta 0", "above 0"},
      {"-n 10 --theta 1,5", "'1,5'"},
      {"-n 10 -S 3 --replicates 0", "at least 1"},
      {"-n 10 -S 3 --quantiles 95", "from 0 to 1"},
      {"-n 10 -S 3 --quantiles 0.5 --spectrum", "--spectrum"},
      {"-n 10 -S 3 --seed 1.5", "whole number"},
      {"-n 10 --theta 1 --demography sizes.tsv", "shorter locus"},
      {"-n 10 -S 3 --demography sizes.tsv --population A", "column 'population'"},
      {"-n 10 -S 3 --demography sizes.tsv -o sizes.tsv", "overwrite"}};
  for (const auto& [options, words] : cases)
    expect_failure("windrow simulate coalescent " + options, 2, words);
}

TEST(Demography, ReadsTablesAsPeopleWriteThem) {
  const TempDir dir;
  for (const char* text : {"generations\tsize\n0\t1000\n500\t250\n",
                           "# Sizes\r\nNe;Generations ago;note\r\n250;5e2;old\r\n\r\n1000.0;0;\r\n",
                           "pop,generation,N\nA,0,1000\nA,100,1000\nA,500,250\n"}) {
    const coalescent::History history = coalescent::Demography(dir.write("sizes", text)).of("", "");
    ASSERT_EQ(history.size(), 2) << text;
    EXPECT_EQ(history[0].end_clock, 0.25);
    EXPECT_EQ(history[1].time, 0.25);
    EXPECT_EQ(history[1].size, 0.25);
  }
}

TEST(Demography, NamesWhatIsWrong) {
  const TempDir dir;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"0 1000\n500 250\n", "needs a header"},
      {"years size\n0 1000\n", "no column 'generations'"},
      {"generations 2N\n0 1000\n", "no column 'size'"},
      {"generations size\n", "no rows"},
      {"generations size Ne\n0 1 1\n", "mean the same"},
      {"generations size\n10 1000\n", "sizes:2: the most recent size is of generation 10"},
      {"generations size\n0 1\n0.1 0.2\n", "sizes:3: column 2 ('size'): '0.2' is not a size"},
      {"generations size\n0 NA\n", "'NA' is not a size"},
      {"generations size\n0 10\n-5 10\n", "'-5' is not a number of generations"},
      {"generations size\n0 10.000\n", "Write 10 or 10000"},
      {"generations size\n0 10\n0 20\n", "sizes:3: line 2 gives another size"},
      {"population,generations,size\nA,0,10\n,5,10\n", "every row"},
      {"population generations size\nA 0 10\nB 0 10\n", "several populations: A, B"}};
  for (const auto& [text, words] : cases) {
    const std::string path = dir.write("sizes", text);
    EXPECT_THAT([&] { return coalescent::Demography(path).of("", "").size(); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(words)));
  }
}

}  // namespace
}  // namespace windrow::test
