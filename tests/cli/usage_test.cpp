#include "cli/shell.hpp"
#include "windrow/scan.hpp"

namespace windrow::test {
namespace {

using testing::HasSubstr;
using Usage = ShellTest;

TEST_F(Usage, VersionAndHelpGoToStandardOutput) {
  EXPECT_THAT(output_of("windrow --version"), testing::MatchesRegex("windrow [0-9.]+\n"));
  EXPECT_THAT(output_of("windrow --help"), testing::AllOf(HasSubstr("scan"), HasSubstr("devices")));
}

TEST_F(Usage, HelpListsEveryStatistic) {
  const std::string help = output_of("windrow scan --help");
  for (const StatisticInfo& statistic : statistics()) {
    EXPECT_THAT(help, HasSubstr("\n  " + std::string(statistic.name) + " "));
  }
}

TEST_F(Usage, HelpSaysHowManyFilesAndWhichOrder) {
  EXPECT_THAT(output_of("windrow cate -h"), testing::HasSubstr("cate FLAG FILE [OPTIONS]"));
  EXPECT_THAT(output_of("windrow haplo xpehh -h"), testing::HasSubstr("alphabetical order"));
}

TEST_F(Usage, ACommandAndItsInputAreRequired) {
  expect_failure("windrow", 2, "Commands:");
  expect_failure("windrow --quiet scan in.vcf.gz", 2, "Options follow the command");
  expect_failure("windrow scan", 2, "No inputs");
  expect_failure("windrow devices in.vcf.gz", 2, "Unexpected argument 'in.vcf.gz'");
}

TEST_F(Usage, MisspellingsGetTheNearestMatch) {
  expect_failure("windrow scna", 2, "Did you mean 'scan'?");
  expect_failure("windrow scan in.vcf.gz --windw=5kb", 2, "Did you mean '--window'?");
  expect_failure("windrow scan in.vcf.gz --window contigs", 2, "Did you mean 'contig'?");
  expect_failure("windrow scan in.vcf.gz --callable lsted", 2, "Did you mean 'listed'?");
  expect_failure("windrow scan in.vcf.gz --stats tajimas_d", 2, "Did you mean 'tajima_d'?");
  expect_failure("windrow scan in.vcf.gz --pops pops.tsv --only iland", 1, "'island'");
}

TEST_F(Usage, BadValuesNameTheirOption) {
  for (const std::string option :
       {"--window 0", "--window -5", "--step 2.5", "--window-snps 1e99", "--threads 0",
        "--max-missing 20", "--min-depth -1", "--backend tpu", "--iupac yes", "--chunk-size 0",
        "--ancestral pop:", "--pops ''", "--stats pi,,fst", "--window", "--long=maybe",
        "--step 1 --step 2"}) {
    expect_failure("windrow scan in.vcf.gz " + option, 2, split(option, " =").front());
  }
}

TEST_F(Usage, ConflictingOptionsAreRefused) {
  for (const std::string options :
       {"--window 1kb --regions genes.bed", "--window 1kb --window-snps 9",
        "--window contig --step 5", "--window GENOME --step 5", "--step 5 --window-snps 9",
        "--step 5 --regions genes.bed", "--window-snps 9 --regions genes.bed"}) {
    expect_failure("windrow scan in.vcf.gz " + options, 2, "cannot be combined");
  }
}

TEST_F(Usage, OptionsThatWouldDoNothingAreRefused) {
  expect_failure("windrow scan in.vcf.gz --pop-column 3", 2, "needs --pops");
  expect_failure("windrow scan in.vcf.gz --only coast", 2, "needs --pops");
  expect_failure("windrow scan in.vcf.gz --feature CDS", 2, "needs --regions");
  expect_failure("windrow scan in.vcf.gz --step-snps 5", 2, "needs --window-snps");
}

TEST_F(Usage, TheOutputMayNotBeAFileThatIsRead) {
  folder.write("job.toml", "");
  folder.write("ancestor.fa", ">chr1\nA\n");
  folder.write("in.vcf.gz.tbi", "index");
  for (const std::string arguments :
       {"in.vcf.gz -o ./in.vcf.gz", "in.vcf.gz -o link", "- -o in.vcf.gz <in.vcf.gz",
        "in.vcf.gz >>in.vcf.gz", "in.vcf.gz -o in.vcf.gz.tbi",
        "in.vcf.gz --pops pops.tsv -o pops.tsv", "in.vcf.gz --regions genes.bed -o genes.bed",
        "in.vcf.gz --callable genes.bed -o genes.bed", "in.vcf.gz --config job.toml -o job.toml",
        "in.vcf.gz --ancestral ancestor.fa -o ancestor.fa"}) {
    expect_failure("ln -sf in.vcf.gz link; windrow scan " + arguments, 2, "overwrite the input");
  }
  EXPECT_EQ(read_file(folder.path("in.vcf.gz")), read_file(test_data_path("sample.vcf.gz")));
}

TEST_F(Usage, ArgumentsCannotCommandTheTerminal) {
  expect_failure("windrow scan '\x1b[2J.vcf'", 1, R"(\x1b[2J.vcf)");
  expect_failure("windrow scan in.vcf.gz '--x\x1b[2J'", 2, R"(--x\x1b[2J)");
}

}  // namespace
}  // namespace windrow::test
