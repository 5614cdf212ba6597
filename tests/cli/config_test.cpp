#include "cli/shell.hpp"

namespace windrow::test {
namespace {

class Config : public ShellTest {
 protected:
  /// The settings that a file and a command line come to, as the lines of --print-config.
  std::string merged(const std::string& toml, const std::string& arguments = "") {
    folder.write("job.toml", toml);
    const std::string printed =
        output_of("windrow scan --config job.toml --print-config " + arguments);
    return printed.substr(printed.find("[scan]\n") + 7);
  }

  void expect_refusal(const std::string& toml, const std::string& words) {
    folder.write("job.toml", toml);
    expect_failure("windrow scan in.vcf.gz --config job.toml", 2, words);
  }
};

TEST_F(Config, APrintedFileRepeatsTheRun) {
  const std::string scan =
      "windrow scan in.vcf.gz --pops pops.tsv --pop-column 2 --only coast,island --window 25kb "
      "--step 5000 --stats pi,fst --biallelic --max-missing 0.05 --long";
  const std::string table = output_of(scan);
  output_of(scan + " --print-config >job.toml");
  EXPECT_EQ(output_of("windrow --config job.toml"), table);
  EXPECT_EQ(output_of("windrow --config=job.toml --threads 1"), table);
  EXPECT_EQ(output_of("windrow --config job.toml scan"), table);
  EXPECT_EQ(output_of("windrow scan --config job.toml"), table);
  EXPECT_EQ(output_of("cat job.toml | windrow --config /dev/stdin"), table);
}

TEST_F(Config, PrintingRunsNothing) {
  const Strings before = files();
  EXPECT_THAT(output_of("windrow scan absent.vcf -o out.tsv --print-config"),
              testing::EndsWith("[scan]\ninputs = [\"absent.vcf\"]\noutput = \"out.tsv\"\n"));
  EXPECT_EQ(files(), before);
}

TEST_F(Config, OddFileNamesSurviveTheRoundTrip) {
  const std::string table = output_of("windrow scan in.vcf.gz");
  for (const std::string name : {"say \"hi\".vcf", "C:\\new\\table", "a,b # c = [d]",
                                 "Åland 東京 🧬", "tab\tline\n", "007"}) {
    folder.write(name, read_file(folder.path("in.vcf.gz")));
    output_of("windrow scan '" + name + "' --print-config >job.toml");
    EXPECT_EQ(output_of("windrow --config job.toml"), table) << name;
  }
}

TEST_F(Config, ValuesKeepTheirSpelling) {
  const std::string toml =
      "window = 2500\npops = \"007\"\npop-column = \"1.50\"\nonly = [\"Paris, TX\", \"1\"]\n"
      "biallelic = false\nmax-missing = 0.1\n";
  EXPECT_EQ(merged(toml), toml);
}

TEST_F(Config, ANameThatIsNotUtf8CannotBePrinted) {
  expect_failure("windrow scan 'caf\xe9.vcf' --print-config", 1, "not UTF-8");
}

TEST_F(Config, AnyTomlSpellingWillDo) {
  EXPECT_EQ(merged("\xef\xbb\xbf# Zürich\r\ninputs = 'a,b'\r\nwindow = 1e4\r\nstep = 1_000\r\n"
                   "stats = \"pi, fst\" # both\r\nonly = []"),
            "inputs = [\"a,b\"]\nwindow = 10000\nstep = 1000\nstats = [\"pi\", \"fst\"]\n");
}

TEST_F(Config, TheTableOfTheCommandWinsOverTheTop) {
  EXPECT_EQ(merged("window = 1\nstep = 2\n[scan]\nwindow = 3\n[devices]\nquiet = true"),
            "window = 3\nstep = 2\n");
}

TEST_F(Config, TheCommandLineWins) {
  EXPECT_EQ(merged("inputs = ['a']\nwindow = 5\nstep = 2\nstats = ['pi']\nlong = true",
                   "b --window 7 --stats fst --long=false"),
            "inputs = [\"b\"]\nwindow = 7\nstep = 2\nstats = [\"fst\"]\nlong = false\n");
}

TEST_F(Config, TheCommandLineDisplacesWhatConflictsWithIt) {
  EXPECT_EQ(merged("window = 5\nstep = 2", "--regions g"), "regions = \"g\"\n");
  EXPECT_EQ(merged("window = 5\nstep = 2", "--window contig"), "window = \"contig\"\n");
  EXPECT_EQ(merged("window = 'contig'", "--step 2"), "step = 2\n");
  EXPECT_EQ(merged("regions = 'g'\nfeature = 'CDS'", "--window 5"), "window = 5\n");
  EXPECT_EQ(merged("window-snps = 5\nstep-snps = 2", "--window 5"), "window = 5\n");
}

TEST_F(Config, AnOptionMayNeedOneFromTheFile) {
  EXPECT_EQ(merged("pops = 'p'", "--pop-column 3"), "pops = \"p\"\npop-column = 3\n");
}

TEST_F(Config, RelativePathsStartFromTheWorkingDirectory) {
  folder.write("jobs/a.toml", "[scan]\ninputs = 'in.vcf.gz'\noutput = 'out.tsv'");
  EXPECT_EQ(output_of("windrow --config jobs/a.toml && cat out.tsv"),
            output_of("windrow scan in.vcf.gz"));
}

TEST_F(Config, ItDrivesOtherCommands) {
  EXPECT_EQ(output_of("windrow devices --print-config >job.toml && windrow --config job.toml"),
            output_of("windrow devices"));
}

TEST_F(Config, MistakesAreNamedWithTheirLine) {
  expect_refusal("\nwindow = 10kb", "job.toml, line 2: ");
  expect_refusal("\nwindow = “10kb”", "line 2: ");
  expect_refusal("[!]", "job.toml, line 1: ");
  expect_refusal("stats = [}", "job.toml, line 1: ");
  expect_refusal("step = 1\nstep = 2", "job.toml, line 2: ");
  expect_refusal("\npop_column = 3", "line 2: scan has no option 'pop_column'. Did you mean 'pop-");
  expect_refusal("\n[scna]", "line 2: [scna] is not a command. Did you mean 'scan'?");
  expect_refusal("\nwindow = 0", "line 2: window: '0' is not");
  expect_refusal("long = 'yes'", "line 1: long must be true or false");
  expect_refusal("window = [1, 2]", "line 1: window must be one string or number");
  expect_refusal("pops = \"a\\u0000b\"", "line 1: pops must be one string");
  expect_refusal("stats = [['pi']]", "line 1: stats must be a string or an array");
  expect_refusal("window = 5\nregions = 'g'", "line 1: window 5 cannot be combined with --regions");
  expect_refusal("[devices]", "has no [scan] table");
  expect_refusal(std::string("\xff\xfe#\0", 4), "UTF-16");
}

TEST_F(Config, TextOutsideQuotesIsRefusedInAnyScript) {
  for (const std::string text : {"é", "“10kb”", "東京", "Ж", "\xc2\xa0", "\xef\xac\x81", "\xe9"}) {
    expect_refusal("window = " + text, "job.toml, line 1: ");
    expect_refusal(text + " = 1", "job.toml, line 1: ");
  }
}

TEST_F(Config, AloneItMustNameOneCommand) {
  expect_failure("echo 'long = true' >job.toml; windrow --config job.toml", 2, "names no command");
  expect_failure("printf '[scan]\\n[devices]' >job.toml; windrow --config job.toml", 2, "several");
  expect_failure("windrow --config", 2, "needs the name of a file");
}

TEST_F(Config, AFileThatCannotBeReadIsAFailedRun) {
  expect_failure("windrow --config absent.toml", 1, "absent.toml");
  expect_failure("windrow --config .", 1, "directory");
}

}  // namespace
}  // namespace windrow::test
