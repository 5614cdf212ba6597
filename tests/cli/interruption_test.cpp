#include <sys/stat.h>

#include <csignal>
#include <fstream>

#include "cli/shell.hpp"
#include "support/compression.hpp"

namespace windrow::test {
namespace {

/// However a run ends early, the folder stays as it was, an older table included.
class Interruption : public ShellTest {
 protected:
  Interruption() {
    folder.write("out.tsv", "older");
    folder.write("cut.vcf.gz", read_file(folder.path("in.vcf.gz")).substr(0, 50'000));
    mkfifo(folder.path("fifo").c_str(), 0600);
    before = files();
  }

  void expect_no_trace() {
    EXPECT_EQ(files(), before);
    EXPECT_EQ(read_file(folder.path("out.tsv")), "older");
  }

  /// Returns once the program reads its input, by when it has opened its output.
  std::ofstream feed_fifo() {
    std::ofstream fifo(folder.path("fifo"));
    fifo << read_inflated(folder.path("in.vcf.gz")) << std::flush;
    return fifo;
  }

  Strings before;
};

TEST_F(Interruption, ASignalRemovesTheUnfinishedTableAndEndsTheProcess) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const pid_t process = start("exec windrow scan fifo -o out.tsv");
    const std::ofstream fifo = feed_fifo();
    EXPECT_EQ(files().size(), before.size() + 1);
    kill(process, signal);
    EXPECT_EQ(wait_for(process).signal, signal);
    expect_no_trace();
  }
}

TEST_F(Interruption, UnderNohupAHangUpIsIgnored) {
  const pid_t process = start("exec nohup windrow scan fifo -o out.tsv");
  std::ofstream fifo = feed_fifo();
  kill(process, SIGHUP);
  fifo.close();
  EXPECT_EQ(wait_for(process).status, 0);
  EXPECT_EQ(read_file(folder.path("out.tsv")), output_of("windrow scan in.vcf.gz"));
}

TEST_F(Interruption, DamagedInputLeavesNoTable) {
  expect_failure("windrow scan cut.vcf.gz -o out.tsv", 1, "cut.vcf.gz");
  expect_failure("windrow scan cut.vcf.gz -o new.tsv", 1, "cut.vcf.gz");
  expect_failure("windrow scan cut.vcf.gz", 1, "cut.vcf.gz");
  expect_no_trace();
}

TEST_F(Interruption, AFileSizeLimitIsAnErrorLikeAnyOther) {
  expect_failure("ulimit -f 8; windrow scan in.vcf.gz --window 100 -o out.tsv", 1, "too large");
  expect_no_trace();
}

TEST_F(Interruption, AFullDiskIsAnError) {
  expect_failure("windrow scan in.vcf.gz >/dev/full", 1, "no space");
  expect_failure("windrow scan in.vcf.gz --print-config >/dev/full", 1, "no space");
}

TEST_F(Interruption, AClosedPipeEndsTheRunWithoutAWord) {
  const Outcome outcome = run("(windrow scan in.vcf.gz --window 1 -q; echo $? >&2) | head -n 1");
  EXPECT_THAT(outcome.out, testing::StartsWith("chrom\t"));
  EXPECT_EQ(outcome.err, std::to_string(128 + SIGPIPE) + "\n");
}

TEST_F(Interruption, AClosedPipeIsNoticedBeforeAnythingIsWritten) {
  // The FIFO holds the scan back until the pipe is closed. It never reaches the damage.
  const std::string scan = "windrow scan cut.vcf.gz --chunk-size 4kB --callable all -q";
  EXPECT_EQ(run("(cat fifo; " + scan + "; echo $? >&2) | { exec <&-; : >fifo; }").err,
            std::to_string(128 + SIGPIPE) + "\n");
}

TEST_F(Interruption, AClosedPipeIsAnErrorIfItsSignalIsIgnored) {
  EXPECT_THAT(run("trap '' PIPE; (windrow scan in.vcf.gz --window 1; echo $? >&2) | head -n 1").err,
              testing::AllOf(testing::HasSubstr("closed the pipe"), testing::EndsWith("\n1\n")));
}

}  // namespace
}  // namespace windrow::test
