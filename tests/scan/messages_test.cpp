// No silent surprise: what a run says about its assumptions, and about requests it cannot meet.

#include <functional>

#include "scan/fixture.hpp"

namespace windrow::test {
namespace {

class Messages : public ScanTest {
 protected:
  Vcf vcf = make_vcf({"chr1:100"}, {"chr1 10 A G . . GT 0/1 0/0 1/1 0/1 0/0",
                                    "chr1 95 A G . . GT 0/1 0/1 0/0 0/1 0/0"});
};

TEST_P(Messages, AnAssumedDenominatorIsNamed) {
  EXPECT_TRUE(mentions(run(vcf).notices, {"--callable", "every base|Every base"}));
  request.callable = Callable::all;
  EXPECT_EQ(run(vcf).notices, "");
  request.callable = Callable::automatic;
  EXPECT_TRUE(mentions(run(make_vcf({}, {"c 1 A . . . GT 0/0", "c 2 A G . . GT 0/1"})).notices,
                       {"listed"}));
}

TEST_P(Messages, SamplesOnOneSideOnlyAreCounted) {
  request.callable = Callable::all;
  set_populations("AAA--AAAAAAA");
  EXPECT_TRUE(mentions(run(vcf).notices, {"7 ", "2 ", "s6", "s4"}));
}

TEST_P(Messages, ContigsSpeltTwoWaysAreNamed) {
  const ScanRequest plain = request;
  const std::vector<std::function<void()>> ways = {
      [&] { request.region = "1:1-50"; }, [&] { set_regions("1\t0\t50\tgene\n"); },
      [&] { set_mask("1\t0\t50\n"); },
      [&] {
        request.statistics = {"fay_wu_h"};
        request.ancestral = Ancestral::fasta;
        request.ancestral_source = dir.write("ancestor.fa", ">1\n" + std::string(100, 'A') + "\n");
      }};
  for (const auto& use_other_spelling : ways) {
    request = plain;
    use_other_spelling();
    const ScanOutcome outcome = run(vcf);
    EXPECT_TRUE(mentions(outcome.error + outcome.notices, {"chr1", " 1 | 1.| 1,|\"1\"|'1'"}));
  }
}

TEST_P(Messages, ARegionOnAnAbsentContigIsEmpty) {
  set_regions("chr1\t0\t50\there\nchr7\t0\t50\tabsent\n");
  const ScanOutcome outcome = run(vcf);
  EXPECT_TRUE(
      matches(outcome.table(), table_of({"name sites pi", "here 50 4/375", "absent 0 NA"})));
  EXPECT_TRUE(mentions(outcome.notices, {"chr7"}));
}

TEST_P(Messages, ARunWithoutAUsableRecordSaysWhy) {
  for (Strings& row : vcf.rows) row[kFilter] = "low";
  EXPECT_TRUE(mentions(run(vcf).error, {"FILTER", "--keep-filtered"}));
  request.filters.keep_filtered = true;
  EXPECT_EQ(run(vcf).summary.records_used, 2U);
  for (Strings& row : vcf.rows) row[kRef] = "ATT";
  EXPECT_TRUE(mentions(run(vcf).error, {"indel|SNP"}));
  vcf.rows.clear();
  EXPECT_TRUE(mentions(run(vcf).error, {"no record"}));
  vcf.samples.clear();
  vcf.add("chr1 10 A G . .");
  EXPECT_TRUE(mentions(run(vcf).error, {"no genotypes|no sample"}));
}

TEST_P(Messages, AColumnOfNothingButNaGetsItsReason) {
  request.callable = Callable::all;
  request.statistics = {"pi", "fay_wu_h"};
  EXPECT_TRUE(mentions(run(vcf).notices, {"fay_wu_h", "NA", "--ancestral"}));
  request.statistics = {"pi", "tajima_d"};
  set_populations("AAAAB");
  EXPECT_TRUE(mentions(run(vcf).notices, {"tajima_d", "NA"}));
}

TEST_P(Messages, AContigFarLongerThanItsDataIsPointedOut) {
  vcf.contigs = {"chr1:200000000"};
  request.callable = Callable::all;
  request.windows = ContigWindows{};
  EXPECT_TRUE(mentions(run(vcf).notices, {"chr1", "200000000|200,000,000"}));
}

TEST_P(Messages, ALengthThatTheDataExceedsIsDropped) {
  vcf.contigs = {"chr1:50"};
  request.windows = BaseWindows{60};
  const ScanOutcome outcome = run(vcf);
  EXPECT_TRUE(matches(outcome.table(), table_of({"start end segregating", "1 60 1", "61 120 1"})));
  EXPECT_TRUE(mentions(outcome.notices, {"chr1", "length"}));
}

TEST_P(Messages, AMisspeltNameGetsTheNearestMatch) {
  request.statistics = {"tajimas_d"};
  EXPECT_TRUE(mentions(run(vcf).error, {"tajimas_d", "tajima_d"}));
  request.statistics.clear();
  request.populations = dir.write("populations.tsv", "s1\tnorth\ns2\tsouth\n");
  request.only = {"nroth"};
  EXPECT_TRUE(mentions(run(vcf).error, {"nroth", "north"}));
  request.only.clear();
  request.ancestral = Ancestral::population;
  request.ancestral_source = "sooth";
  EXPECT_TRUE(mentions(run(vcf).error, {"sooth", "south"}));
}

TEST_P(Messages, AStatisticThatCannotApplyIsRefused) {
  request.statistics = {"fst"};
  EXPECT_TRUE(mentions(run(vcf).error, {"fst", "population"}));
  request.statistics = {"pbs"};
  set_populations("AABBB");
  EXPECT_TRUE(mentions(run(vcf).error, {"pbs", "three|3"}));
}

TEST_P(Messages, ImpossibleRequestsAreUsageErrors) {
  const ScanRequest plain = request;
  const std::vector<std::function<void()>> mistakes = {
      [&] { request.windows = BaseWindows{0}; },    [&] { request.windows = BaseWindows{10, -1}; },
      [&] { request.windows = SnpWindows{0}; },     [&] { request.region = "chr1:50-10"; },
      [&] { request.statistics = {"pie"}; },        [&] { request.only = {"A"}; },
      [&] { request.filters.max_missing = 1.5; },   [&] { request.callable = Callable::bed; },
      [&] { request.ancestral = Ancestral::fasta; }};
  for (std::size_t i = 0; i < mistakes.size(); ++i) {
    request = plain;
    mistakes[i]();
    const ScanOutcome outcome = run(vcf);
    EXPECT_TRUE(outcome.usage_error) << "mistake " << i << ": " << outcome.error;
  }
  request = plain;
  EXPECT_TRUE(run().usage_error) << "no input";
}

TEST_P(Messages, InputsThatCannotBeReadAreNamed) {
  const std::string good = dir.write("good.vcf", vcf.text());
  for (const std::string& bad :
       {dir.path("absent.vcf"), dir.path(), dir.write("again.vcf", vcf.text())}) {
    request.inputs = {good, bad};
    const ScanOutcome outcome = run();
    EXPECT_TRUE(mentions(outcome.error, {bad}));
    EXPECT_FALSE(outcome.usage_error);
  }
}

TEST_P(Messages, ACallbackCanEndTheRun) {
  struct Stop {};
  request.inputs = {dir.write("input.vcf", vcf.text())};
  request.run.backend = backend();
  request.run.chunk_bytes = 1;
  EXPECT_THROW(scan(request, [](std::string_view) { throw Stop(); }), Stop);
  request.run.on_progress = [](const Progress&) { throw Stop(); };
  EXPECT_THROW(scan(request, [](std::string_view) {}), Stop);
}

TEST_P(Messages, ProgressReachesTheEnd) {
  Progress last;
  for (int position = 1; position <= 5'000; ++position)
    vcf.add(fmt::format("chr2 {} A G . . GT 0 1 0 1 0", position));
  request.run.chunk_bytes = 10'000;
  request.run.on_progress = [&](const Progress& progress) {
    EXPECT_GE(progress.bytes_done, last.bytes_done);
    last = progress;
  };
  ASSERT_EQ(run(vcf).error, "");
  EXPECT_GT(last.bytes_total, vcf.text().size() / 2);
  EXPECT_EQ(last.bytes_done, last.bytes_total);
  EXPECT_EQ(last.records, vcf.rows.size());
}

WINDROW_SCAN_SUITE(Messages);

TEST(ScanWithoutGpu, AskingForOneIsAnError) {
  if (!devices().gpus.empty()) GTEST_SKIP() << "This machine has a GPU.";
  const TempDir dir;
  ScanRequest request;
  request.inputs = {dir.write("input.vcf", make_vcf({}, {"c 1 A G . . GT 0/1"}).text())};
  EXPECT_TRUE(mentions(run_on(Backend::cuda, request).error, {"GPU|CUDA"}));
}

}  // namespace
}  // namespace windrow::test
