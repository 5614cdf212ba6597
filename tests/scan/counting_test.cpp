// The rules of counting, on inputs small enough to work out by hand.

#include <map>

#include "scan/fixture.hpp"

namespace windrow::test {
namespace {

class Counting : public ScanTest {
 protected:
  Counting() { request.statistics = {"all"}; }

  testing::AssertionResult gives(const Vcf& vcf, const Strings& lines) {
    return matches(run(vcf).table(), table_of(lines));
  }
};

/// An all-sites file: `snps` by position, and `homozygous` calls everywhere else.
Vcf all_sites(int length, const std::map<int, std::string>& snps, const std::string& homozygous) {
  Strings records;
  for (int position = 1; position <= length; ++position) {
    const std::string snp = snps.contains(position) ? snps.at(position) : ". " + homozygous;
    const std::size_t space = snp.find(' ');
    records.push_back(
        fmt::format("c {} A {} . . GT{}", position, snp.substr(0, space), snp.substr(space)));
  }
  return make_vcf({fmt::format("c:{}", length)}, records);
}

TEST_P(Counting, AMaskLimitsNumeratorAndDenominator) {
  const Vcf vcf =
      make_vcf({"c:20"}, {"c 3 A G . . GT 0/1 0/0 1/1 1/1", "c 8 A T . . GT 0/1 0/1 0/0 0/0",
                          "c 15 A C . . GT 0/1 0/1 0/1 0/0"});
  set_populations("AABB");
  EXPECT_TRUE(gives(vcf, {"end sites.A pi.A pi.B dxy.A.B", "20 20 11/120 3/120 28/320"}));
  set_mask("c\t0\t10\n");
  EXPECT_TRUE(gives(vcf, {"end sites.A pi.A pi.B dxy.A.B", "20 10 7/60 0 1/8"}));
}

TEST_P(Counting, MissingCallsAndSitesLeaveTheDenominator) {
  const Vcf vcf =
      make_vcf({"c:6"}, {"c 1 A G . . GT 0/1 0/0 1/1 0/1", "c 2 A G . . GT 0/1 ./. 0/0 0/0",
                         "c 3 A . . . GT 0/0 ./. 0/0 ./.", "c 4 A . . . GT ./. ./. ./. ./.",
                         "c 6 A . . . GT 0/0 0/0 0/0 0/0"});
  set_populations("AABB");
  EXPECT_TRUE(gives(vcf, {"sites.A pi.A pi.B dxy.A.B", "4 2/7 3/19 7/22"}));
  set_mask("c\t0\t4\nc\t5\t6\n");
  EXPECT_TRUE(gives(vcf, {"sites.A pi.A dxy.A.B", "4 3/8 9/32"}));
  request.callable = Callable::all;
  request.callable_bed.clear();
  EXPECT_TRUE(gives(vcf, {"sites.A pi.A dxy.A.B", "5 3/10 9/40"}));
}

TEST_P(Counting, ASiteFixedForAltDoesNotSegregate) {
  const std::string fixed = "G 1/1 1/1 0/0 0/0";
  const std::string even = "G 0/1 0/1 0/1 0/1";
  const Vcf vcf = all_sites(
      10, {{1, "G 0/1 0/0 0/1 0/0"}, {2, even}, {3, even}, {5, fixed}, {6, fixed}, {7, fixed}},
      "0/0 0/0 0/0 0/0");
  set_populations("AABB");
  EXPECT_TRUE(gives(vcf, {"segregating.A pi.A theta_w.A tajima_d.A pi.B theta_w.B tajima_d.B",
                          "3 11/60 9/55 1.0897627 11/60 9/55 1.0897627"}));
}

TEST_P(Counting, SitesWithSeveralAllelesCountOnce) {
  const Vcf vcf = all_sites(
      10, {{2, "C,G 0/1 2/2 0/0 0/1"}, {5, "C,G 1/2 1/2 1/1 1/1"}, {8, "T 0/1 0/0 0/0 0/0"}},
      "0/0 0/0 0/0 0/0");
  set_populations("AABB");
  EXPECT_TRUE(gives(vcf, {"pi.A pi.B dxy.A.B da.A.B fst.A.B theta_w.A singletons.A",
                          "1/5 1/20 3/20 1/40 1/6 9/55 1"}));
  request.filters.biallelic = true;
  EXPECT_TRUE(gives(vcf, {"sites.A segregating.A pi.A", "9 2 7/54"}));
}

TEST_P(Counting, AnyPloidy) {
  EXPECT_TRUE(gives(all_sites(4, {{2, "G 0/1 1 0"}}, "0/0 0 0"), {"sites pi", "4 1/6"}));
  EXPECT_TRUE(gives(all_sites(4, {{2, "G 0 1 1"}}, "0 0 0"), {"pi tajima_d", "1/6 NA"}));
  EXPECT_TRUE(gives(all_sites(4, {{2, "G 0/0/0/1 0/0/1/1 0/0/0/0"}}, "0/0/0/0 0/0/0/0 0/0/0/0"),
                    {"pi", "9/88"}));
}

// Each of these lines is as long as one of diploids.
TEST_P(Counting, LinesThatOnlyLookDiploid) {
  const Vcf vcf =
      make_vcf({"c:3"}, {"c 1 A G . . GT 0 0/1/1 0/0 0/0",
                         "c 2 A <A>,<B>,<C>,<D>,<E>,<F>,<G>,<H>,<I>,G . . GT 10/0 0/10 0 0/0",
                         "c 3 A G . . GT:DP 0:1 1:0 0:1 0:1"});
  request.windows = BaseWindows{1};
  EXPECT_TRUE(gives(vcf, {"pi", "12/28", "10/21", "1/2"}));
}

TEST_P(Counting, IndelsAreSkippedAndDeletedCopiesAreMissing) {
  const ScanOutcome outcome =
      run(make_vcf({"c:5"}, {"c 1 A . . . GT 0/0 0/0 0/0", "c 2 AT A . . GT 0/0 0/0 0/1",
                             "c 3 T C,* . . GT 0/1 0/0 0/2", "c 4 A G . . GT 0/1 0/1 0/0",
                             "c 4 A AGG . . GT 0/0 0/0 0/1", "c 5 A . . . GT 0/0 0/0 0/0"}));
  EXPECT_TRUE(matches(outcome.table(), table_of({"sites segregating pi", "4 2 12/55"})));
  EXPECT_EQ(outcome.summary.records_read, 6U);
  EXPECT_EQ(outcome.summary.records_used, 4U);
}

TEST_P(Counting, CallsWithoutReadsAreMasked) {
  request.filters.min_depth = 1;
  const ScanOutcome outcome = run(make_vcf(
      {"c:4"}, {"c 1 A . . . GT:DP 0/0:9 0/0:9 0/0:9", "c 2 A G . . GT:DP 0/1:9 1/1:9 0/0:0",
                "c 3 A . . . GT:DP 0/0:0 0/0:0 0/0:0", "c 4 A . . . GT:DP 0/0:9 0/0:. 0/0"}));
  EXPECT_TRUE(matches(outcome.table(), table_of({"sites pi", "3 1/12"})));
  EXPECT_EQ(outcome.summary.masked_calls, 4U);
}

TEST_P(Counting, WindowAndBedEdges) {
  const Vcf vcf = all_sites(
      35, {{5, "G 0/1 0/0"}, {10, "G 0/1 0/1"}, {11, "G 0/1 0/0"}, {33, "G 0/1 0/1"}}, "0/0 0/0");
  request.windows = BaseWindows{10};
  EXPECT_TRUE(gives(vcf, {"start end pi tajima_d", "1 10 7/60 0.59158014", "11 20 3/60 -0.61237244",
                          "21 30 0 NA", "31 35 4/30 1.6329932"}));
  set_regions("c\t5\t10\tgene1\n");
  EXPECT_TRUE(gives(vcf, {"start end name pi", "6 10 gene1 2/15"}));
}

TEST_P(Counting, BlocksAreCutAtWindowEdges) {
  request.windows = BaseWindows{10};
  EXPECT_TRUE(
      gives(make_vcf({"c:20"},
                     {"c 1 A <NON_REF> . END=3 GT 0/0 0/0", "c 4 A G,<NON_REF> . . GT 0/1 0/0",
                      "c 5 A <NON_REF> . END=14 GT 0/0 0/0", "c 15 A T,<NON_REF> . . GT 0/1 0/1",
                      "c 16 A <NON_REF> . END=18 GT 0/0 ./."}),
            {"sites pi", "10 1/20", "8 4/33"}));
}

TEST_P(Counting, ASampleInsideABlockHasTheReferenceBase) {
  request.windows = BaseWindows{5};
  EXPECT_TRUE(gives(make_vcf({"c:10"}, {"c 1 A <*> . . GT:LEN 0/0:10 0/0:2", "c 3 C T . . GT . 0/1",
                                        "c 4 G <*> . . GT:LEN .:. 0/0:4"}),
                    {"sites segregating pi", "5 1 3/30", "5 0 0"}));
}

TEST_P(Counting, SplitRecordsAreOneSite) {
  const Strings expected = {"sites segregating pi_sum", "10 1 11/15"};
  EXPECT_TRUE(gives(make_vcf({"c:10"}, {"c 2 A C,G . . GT 1/2 0/2 0/0"}), expected));
  EXPECT_TRUE(gives(make_vcf({"c:10"}, {"c 2 A C . . GT 1/0 0/0 0/0", "c 2 A AT . . GT 0/0 0/0 0/0",
                                        "c 2 A G . . GT 0/1 0/1 0/0"}),
                    expected));
  // The last sample claims four copies, so it has none.
  EXPECT_TRUE(gives(
      make_vcf({"c:10"}, {"c 2 A C . . GT 1/0 0/0 0/0 1/1", "c 2 A G . . GT 0/1 0/1 0/0 1/1"}),
      expected));
}

TEST_P(Counting, ARepeatedRecordAddsNothing) {
  const std::string record = "c 2 A C . . GT 0/1 1/1 0/0";
  EXPECT_TRUE(gives(make_vcf({"c:10"}, {record, record}), {"segregating pi_sum", "1 9/15"}));
}

TEST_P(Counting, OddRecords) {
  const ScanOutcome outcome = run(make_vcf(
      {"c:10"}, {"c 0 A G . . GT 0/1 0/1", "c 1 N A,G . . GT 0/1 0/2", "c 2 A G . END=9 GT 0/1 0/1",
                 "c 3 A G . . DP 1 1", "c 4 A N . . GT 0/1 0/1"}));
  EXPECT_TRUE(matches(outcome.table(), table_of({"segregating pi_sum", "2 5/3"})));
  EXPECT_EQ(outcome.summary.sites, 2U);
}

TEST_P(Counting, FixedDifferencesLeavePbsUndefined) {
  set_populations("AABBCC");
  EXPECT_TRUE(gives(make_vcf({"c:10"}, {"c 2 A C . . GT 0/0 0/0 1/1 1/1 0/1 0/1"}),
                    {"fst.A.B fst_wc.A.B fst.A.C pbs.A pbs.C", "1 1 1/3 NA NA"}));
}

TEST_P(Counting, TheTableIsPrintedExactly) {
  const Vcf vcf = make_vcf({"c:30"}, {"c 2 A C . . GT 0/1 0/0", "c 25 A C . . GT 0/1 1/1"});
  set_populations("BA");
  request.windows = BaseWindows{21};
  request.statistics = {"fst", "pi", "sites"};
  EXPECT_EQ(run(vcf).text,
            "chrom\tstart\tend\tpi.A\tsites.A\tpi.B\tsites.B\tfst.A.B\n"
            "c\t1\t21\t0\t21\t0.0476190476\t21\t0\n"
            "c\t22\t30\t0\t9\t0.111111111\t9\t0\n");
  request.populations.clear();
  request.windows = GenomeWindow{};
  request.statistics = {"pi", "fu_li_d"};
  request.long_format = true;
  EXPECT_EQ(run(vcf).text,
            "chrom\tstart\tend\tstatistic\tpopulation\tvalue\n"
            "genome\t1\t30\tpi\tall\t0.0333333333\n"
            "genome\t1\t30\tfu_li_d\tall\tNA\n");
}

TEST_P(Counting, AFeatureJoinsThePiecesOfAGene) {
  const std::string gff = replace_all(
      "c . gene 3 40 . + . ID=g1\nc . mRNA 3 40 . + . ID=t1;Parent=g1\n"
      "c . CDS 5 10 . + 0 Parent=t1\nc . CDS 31 34 . + 0 Parent=t1\n",
      " ", "\t");
  const Vcf vcf =
      make_vcf({"c:50"}, {"c 5 A C . . GT 0/1", "c 20 A C . . GT 0/1", "c 34 A C . . GT 0/1"});
  set_regions("##gff-version 3\n" + gff);
  EXPECT_TRUE(gives(vcf, {"start end name sites pi", "3 40 g1 38 3/38"}));
  set_regions("##gff-version 3\n" + gff, "CDS");
  EXPECT_TRUE(gives(vcf, {"start end name sites pi", "5 34 g1 10 2/10"}));
}

TEST_P(Counting, AutoLooksAtTheFirstTenThousandRecords) {
  for (const int first_invariant : {10'000, 10'001}) {
    Strings records;
    for (int position = 1; position <= 10'050; ++position) {
      records.push_back(
          fmt::format("c {} A {} . . GT 0/0", position, position < first_invariant ? "G" : "."));
    }
    EXPECT_EQ(run(make_vcf({}, records)).summary.callable,
              first_invariant <= 10'000 ? Callable::listed : Callable::all);
  }
}

WINDROW_SCAN_SUITE(Counting);

}  // namespace
}  // namespace windrow::test
