#include "cli/shell.hpp"
#include "support/table.hpp"

namespace windrow::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using Running = ShellTest;

TEST_F(Running, TheTableIsTheSameThroughFilesAndPipes) {
  const std::string table = output_of("windrow scan in.vcf.gz");
  EXPECT_EQ(Table::parse(table).rows.size(), 30U);
  EXPECT_EQ(output_of("windrow scan in.vcf.gz -o out.tsv"), "");
  EXPECT_EQ(read_file(folder.path("out.tsv")), table);
  EXPECT_EQ(output_of("windrow scan in.vcf.gz -o - | cat"), table);
  EXPECT_EQ(output_of("windrow scan - <in.vcf.gz"), table);
  EXPECT_EQ(output_of("cat in.vcf.gz | windrow scan -"), table);
  EXPECT_EQ(output_of("gzip -dc in.vcf.gz | windrow scan -"), table);
}

TEST_F(Running, TheSummaryAccountsForEveryRecord) {
  folder.write("in.vcf",
               "##fileformat=VCFv4.2\n"
               "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\tb\n"
               "1\t1\t.\tA\tC\t.\tPASS\t.\tGT:DP\t0/1:9\t0/1:2\n"
               "1\t5\t.\tA\tC\t.\tq10\t.\tGT:DP\t0/1:9\t0/1:9\n"
               "1\t9\t.\tA\tC\t.\tPASS\t.\tGT:DP\t0/1:9\t0/1:9\n");
  const Outcome outcome = run("windrow scan in.vcf --min-depth 5");
  EXPECT_EQ(outcome.status, 0);
  for (const char* words : {"3 read, 2 used, 1 skipped\n", " 1 failed FILTER", "1 call below",
                            "Windows:  1, from 2 sites", "B/s\n", "Back end: cpu\n"}) {
    EXPECT_THAT(outcome.err, HasSubstr(words));
  }
  EXPECT_THAT(outcome.err, Not(HasSubstr("\r")));
}

TEST_F(Running, QuietSilencesNoticesButNotErrors) {
  const std::string scan = "head -n 25 pops.tsv >some.tsv; windrow scan in.vcf.gz --pops some.tsv";
  EXPECT_THAT(run(scan).err, HasSubstr("windrow: note: "));
  EXPECT_EQ(run(scan + " --quiet").err, "");
  expect_failure("windrow scan absent.vcf --quiet", 1, "absent.vcf");
}

TEST_F(Running, ClosedStandardStreamsDoNotLeakIntoTheTable) {
  EXPECT_EQ(output_of("windrow scan in.vcf.gz -o out.tsv <&- >&- 2>&- && cat out.tsv"),
            output_of("windrow scan in.vcf.gz"));
  expect_failure("windrow scan in.vcf.gz >&-", 1, "standard output");
}

TEST_F(Running, WithoutAGpuCudaIsAnErrorAndAutoIsNot) {
  const std::string windrow = "CUDA_VISIBLE_DEVICES= windrow ";
  expect_failure(windrow + "scan in.vcf.gz --backend cuda", 1, "GPU");
  EXPECT_EQ(output_of(windrow + "scan in.vcf.gz --backend auto"),
            output_of(windrow + "scan in.vcf.gz --backend cpu"));
  EXPECT_THAT(output_of(windrow + "devices"),
              testing::MatchesRegex("cpu +[0-9]+ threads?, .+\ncuda +no GPU: .+\n"));
}

}  // namespace
}  // namespace windrow::test
