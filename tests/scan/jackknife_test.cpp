#include "scan/jackknife.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "scan/fixture.hpp"
#include "support/random.hpp"

namespace windrow::test {
namespace {

/// The delete-m jackknife as the paper states it, by deleting each block in turn.
double error_by_deleting(const std::vector<Ratio>& all_blocks) {
  std::vector<Ratio> blocks;
  for (const Ratio& block : all_blocks) {
    if (block.denominator > 0) blocks.push_back(block);
  }
  const auto without = [&](std::size_t deleted) {
    Ratio sum;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      if (i == deleted) continue;
      sum = {sum.numerator + blocks[i].numerator, sum.denominator + blocks[i].denominator};
    }
    return sum;
  };
  const Ratio all = without(blocks.size());
  const auto count = static_cast<double>(blocks.size());
  double corrected = count * all.value();
  for (std::size_t i = 0; i < blocks.size(); ++i)
    corrected -= (1 - blocks[i].denominator / all.denominator) * without(i).value();
  double variance = 0;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const double h = all.denominator / blocks[i].denominator;
    const double pseudovalue = h * all.value() - (h - 1) * without(i).value();
    variance += std::pow(pseudovalue - corrected, 2) / (h - 1) / count;
  }
  return std::sqrt(variance);
}

/// Two haploids from each of two populations, on two contigs with a long gap in each.
Vcf clustered_sites(Random& random, int reach) {
  Strings records;
  for (const char* contig : {"a", "b"}) {
    for (int position = reach / 10; position < reach; position += random.between(1, reach / 60)) {
      if (position > reach / 2 && position < reach * 3 / 4) continue;
      std::string record = fmt::format("{} {} A C . . GT", contig, position);
      for (int sample = 0; sample < 4; ++sample)
        record += random.pick({" 0", " 0", " 1", " 1", " ."});
      records.push_back(record);
    }
  }
  return make_vcf({fmt::format("a:{}", 2 * reach), "b"}, records);
}

TEST(StudentT, MatchesSciPy) {
  const std::map<std::size_t, double> quantiles = {
      {1, 12.7062047362},  {2, 4.30265272975},   {3, 3.18244630528},    {4, 2.7764451052},
      {19, 2.09302405441}, {2000, 1.9611508261}, {2001, 1.96115023262}, {100000, 1.95998770753}};
  for (const auto& [degrees, t] : quantiles) EXPECT_NEAR(student_t_95(degrees), t, 1e-9 * t);
}

TEST(BlockJackknife, CoversTheTruthNineteenTimesInTwenty) {
  Random random(1);
  int covered = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<Ratio> blocks(8);
    for (Ratio& block : blocks) {
      for (int site = random.between(20, 80); site > 0; --site, ++block.denominator)
        block.numerator += random.chance(0.3) ? 1 : 0;
    }
    const Uncertainty found = jackknife(blocks);
    if (found.low <= 0.3 && 0.3 <= found.high) ++covered;
  }
  EXPECT_NEAR(covered, 1900, 30);
}

class GenomeIntervals : public ScanTest {
 protected:
  GenomeIntervals() {
    set_populations("AABB");
    request.windows = GenomeWindow{};
    request.statistics = {"pi", "fst"};
    request.jackknife.in_table = true;
  }
};
WINDROW_SCAN_SUITE(GenomeIntervals);

TEST_P(GenomeIntervals, EqualDeletingEachBlock) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    Random random(seed);
    const Vcf vcf = clustered_sites(random, 3000);
    const int size = random.pick({70, 250, 1000});
    request.callable = seed % 2 == 0 ? Callable::all : Callable::listed;
    request.jackknife.block_bp = size;
    request.run.chunk_bytes = seed % 3 == 0 ? 0 : 300;

    std::vector<Ratio> pi;
    std::vector<Ratio> fst;
    int done = 0;
    for (std::size_t i = 0; i < vcf.rows.size(); ++i) {
      const Strings& row = vcf.rows[i];
      const int position = std::stoi(row[kPos]);
      const bool all = request.callable == Callable::all;
      if (i > 0 && row[kChrom] != vcf.rows[i - 1][kChrom]) done = 0;
      if (position > done) {
        const int end = (position + size - 1) / size * size;
        pi.push_back({0, all ? end - done : 0.0});
        fst.emplace_back();
        done = end;
      }
      if (all && (i + 1 == vcf.rows.size() || row[kChrom] != vcf.rows[i + 1][kChrom]))
        pi.back().denominator += (row[kChrom] == "a" ? 6000 : position) - done;

      const auto differ = [&row](int one, int two) {
        return row[kCalls + one] != row[kCalls + two] ? 1.0 : 0.0;
      };
      const bool has_a = row[kCalls] != "." && row[kCalls + 1] != ".";
      if (all != has_a) pi.back().denominator += all ? -1 : 1;
      if (has_a) pi.back().numerator += differ(0, 1);
      if (!has_a || row[kCalls + 2] == "." || row[kCalls + 3] == ".") continue;
      const double between = (differ(0, 2) + differ(0, 3) + differ(1, 2) + differ(1, 3)) / 4;
      fst.back().numerator += between - (differ(0, 1) + differ(2, 3)) / 2;
      fst.back().denominator += between;
    }

    const ScanOutcome outcome = run(vcf);
    const Table table = outcome.table();
    EXPECT_EQ(outcome.summary.jackknife.blocks, pi.size());
    EXPECT_NEAR(table.number(0, "pi_se.A") / error_by_deleting(pi), 1, 1e-7) << seed;
    EXPECT_NEAR(table.number(0, "fst_se.A.B") / error_by_deleting(fst), 1, 1e-7) << seed;
    EXPECT_NEAR(table.number(0, "pi_low.A") + table.number(0, "pi_high.A"),
                2 * table.number(0, "pi.A"), 1e-8);
  }
}

TEST_P(GenomeIntervals, ChooseTheLargestSizeWithTwentyBlocks) {
  request.run.chunk_bytes = 500;
  for (const auto& [reach, size] :
       std::map<int, int>{{30'000, 10'000}, {4'000'000, 100'000}, {90'000'000, 1'000'000}}) {
    Random random(2);
    const Vcf vcf = clustered_sites(random, reach);
    request.jackknife.block_bp = 0;
    const ScanOutcome chosen = run(vcf);
    EXPECT_EQ(chosen.summary.jackknife.block_bp, size);
    EXPECT_EQ(static_cast<bool>(mentions(chosen.notices, {"rough"})), reach == 30'000);
    request.jackknife.block_bp = size;
    EXPECT_EQ(run(vcf).text, chosen.text);
  }
}

TEST_P(GenomeIntervals, LeaveTheOtherColumnsAlone) {
  Random random(3);
  const Vcf vcf = clustered_sites(random, 500'000);
  const Table with = run(vcf).table();
  request.jackknife = {};
  const ScanOutcome without = run(vcf);
  EXPECT_TRUE(matches(with, without.table()));
  EXPECT_EQ(Strings(with.columns.begin(), with.columns.begin() + 6), without.table().columns);

  request.jackknife.in_summary = true;
  const ScanOutcome summarised = run(vcf);
  EXPECT_EQ(summarised.text, without.text);
  const JackknifeInterval last = summarised.summary.jackknife.intervals.at(2);
  EXPECT_EQ(last.column, "fst.A.B");
  EXPECT_NEAR(last.high, with.number(0, "fst_high.A.B"), 1e-8);

  request.jackknife.in_table = request.long_format = true;
  EXPECT_EQ(run(vcf).table().rows.back(), (Strings{"genome", "1", with.at(0, "end"), "fst_high",
                                                   "A.B", with.at(0, "fst_high.A.B")}));
}

TEST_P(GenomeIntervals, AreKeptForFewColumnsUnlessTheTableWantsThem) {
  set_populations("ABCDEFGH");
  request.statistics = {"dxy"};
  const Vcf vcf = make_vcf({"a:100", "b:100"},
                           {"a 5 A C . . GT 0 1 1 1 0 0 1 0", "b 5 A C . . GT 1 1 0 1 0 1 1 0"});
  const std::vector<JackknifeInterval> all = run(vcf).summary.jackknife.intervals;
  ASSERT_EQ(all.size(), 28U);
  request.jackknife = {.in_summary = true};
  const std::vector<JackknifeInterval> few = run(vcf).summary.jackknife.intervals;
  ASSERT_EQ(few.size(), 25U);
  EXPECT_EQ(few.back().column, all[24].column);
  EXPECT_EQ(few.back().high, all[24].high);
}

TEST_P(GenomeIntervals, NeedTwoBlocksARatioAndTheGenomeWindow) {
  const Vcf vcf = make_vcf({"a:100"}, {"a 5 A C . . GT 0 1 1 1"});
  const ScanOutcome one_block = run(vcf);
  EXPECT_EQ(one_block.table().at(0, "pi_se.A"), "NA");
  EXPECT_TRUE(mentions(one_block.notices, {"only 1 of", "--jackknife"}));
  request.statistics = {"tajima_d"};
  EXPECT_TRUE(mentions(run(vcf).error, {"--jackknife needs pi"}));
  request.windows = ContigWindows{};
  EXPECT_TRUE(mentions(run(vcf).error, {"--window genome"}));
}

}  // namespace
}  // namespace windrow::test
