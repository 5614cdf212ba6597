#include <fmt/format.h>

#include <filesystem>

#include "cli/shell.hpp"
#include "support/compression.hpp"
#include "support/hts.hpp"

namespace windrow::test {
namespace {

using Workflow = ShellTest;

/// Logs each call, and fails for the second shard of iHS while the file `broken` exists.
constexpr std::string_view kFlakyProgram = R"(#!/bin/sh
echo "$*" >> calls
case $* in *ihs*"--shard 2 "*) test ! -e broken || exit 1 ;; esac
exec windrow "$@"
)";

constexpr std::string_view kWorkflowConfig = R"(
windrow: ./my windrow
output: out "a" $HOME *
split: 150kb
threads: 1
jobs:
  pi:
    command: scan --pops "my pops$(touch run).tsv" --step 4kb --stats pi,fst --region 'a/b:1"$x*:9-'
    inputs: -in 'a' "b" $(touch run) *:.vcf.gz
    candidates: --by fst.coast.island --top 5%
    bedgraph: [pi.hi/ $lls']
  ihs:
    command: [haplo, ihs, --trunc-ok, --max-extend, 9kb]
    inputs: -in 'a' "b" $(touch run) *:.vcf.gz
)";

TEST_F(Workflow, ResumesAfterAFailureAndGivesTheBytesOfOneRun) {
#ifdef __has_feature
  if (__has_feature(address_sanitizer)) GTEST_SKIP() << "The plain build tests the workflow.";
#endif
  const std::string snakefile = test_data_path("../workflow/Snakefile");
  if (run("command -v snakemake").status != 0) GTEST_SKIP() << "Snakemake is not installed.";
  if (!std::filesystem::exists(snakefile)) GTEST_SKIP() << "workflow/ is not beside test_data.";

  const std::string vcf =
      bgzf(replace_all(read_inflated(folder.path("in.vcf.gz")), "chr1", "a/b:1\"$x*"));
  write_index(folder.write("-in 'a' \"b\" $(touch run) *:.vcf.gz", vcf), IndexKind::tbi);
  folder.write("plain.vcf.gz", vcf);
  folder.write("my pops$(touch run).tsv",
               replace_all(read_file(folder.path("pops.tsv")), "\thills\t", "\thi/ $lls'\t"));
  folder.write("config.yaml", kWorkflowConfig);
  folder.write("my windrow", kFlakyProgram);
  const std::string snakemake = fmt::format(
      "XDG_CACHE_HOME=$PWD/cache snakemake --snakefile '{}' --configfile config.yaml --cores 2 "
      "--keep-going --scheduler greedy",
      snakefile);

  const Outcome broken = run("chmod +x my\\ windrow; touch broken; " + snakemake);
  ASSERT_EQ(broken.status, 1) << broken.err;
  EXPECT_EQ(output_of("cd out*; ls -A . ihs.parts | grep -e ihs.tsv -e part$ -e tmp$"),
            "1.part\n3.part\n")
      << broken.err;

  // Meanwhile the other job loses a sample, which leaves its list of shards as it was.
  const Outcome resumed = run("rm broken calls; sed -i 2d my\\ pops*; " + snakemake);
  ASSERT_EQ(resumed.status, 0) << resumed.err;
  EXPECT_THAT(
      lines_of(output_of("grep ihs calls")),
      testing::ElementsAre(testing::HasSubstr("--shard 2 "), testing::StartsWith("merge ")));

  EXPECT_EQ(output_of("cat out*/ihs.tsv"),
            output_of("windrow haplo ihs plain.vcf.gz --trunc-ok --max-extend 9kb"));
  EXPECT_EQ(output_of("cd out*; cat pi.tsv pi.candidates.tsv pi.*.bedgraph"),
            output_of(R"(windrow scan plain.vcf.gz --pops my\ pops* --step 4kb --stats pi,fst \
                 --region 'a/b:1"$x*:9-' --candidates c --by fst.coast.island --top 5% \
                 --bedgraph "pi.hi/ \$lls'=b" && cat c b)"));
  EXPECT_FALSE(std::filesystem::exists(folder.path("run")));
}

}  // namespace
}  // namespace windrow::test
