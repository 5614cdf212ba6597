#include <fmt/format.h>

#include <tuple>

#include "cli/shell.hpp"
#include "support/gpu.hpp"

namespace windrow::test {
namespace {

using testing::HasSubstr;

class SeriesCommands : public ShellTest {
 protected:
  SeriesCommands() {
    folder.write("t.csv",
                 "chrom,start,end,x\n"
                 "a,1,10,1\na,11,20,2\na,21,30,6\nb,1,10,4\nb,11,20,NA\nb,21,30,8\na,31,40,6\n");
  }

  void expect_new_columns(const std::string& options) {
    // The columns from the fifth on, with a space between cells and `/` after each row.
    const std::pair<const char*, const char*> cases[] = {
        {"sma --widths 2:3", "x.sma2 x.sma3/NA NA/1.5 NA/4 3/5 4/NA NA/NA NA/7 NA/"},
        {"sma --widths 2,9,2 --by chrom",
         "x.sma2 x.sma9/NA NA/1.5 NA/4 NA/NA NA/NA NA/NA NA/6 NA/"},
        {"sma --widths 3:4 --center --sum",
         "x.sum3 x.sum4/NA NA/9 NA/12 13/NA NA/NA NA/NA NA/NA NA/"},
        {"sma --widths 2 --by chrom --skip-na --name y", "y.sma2/NA/1.5/4/NA/NA/6/6/"},
        {"sma --widths 3:4:5 --by chrom --digits 3", "x.sma3/NA/NA/3/NA/NA/NA/4.67/"},
        {"ema --period 3,1", "x.ema3 x.ema1/1 1/1.5 2/3.75 6/3.875 4/NA NA/NA 8/NA 6/"},
        {"ema --period 3 --by chrom --skip-na", "x.ema3/1/1.5/3.75/4/NA/6/4.875/"},
        {"cumsum --column end --by chrom",
         "end.cumsum x.cumsum/10 1/30 3/60 9/10 4/30 NA/60 NA/100 15/"},
        {"cumsum --exclusive --skip-na", "x.cumsum/0/1/3/9/NA/13/21/"},
        {"ranks --best 4",
         "x.rank x.weight x.cumprob/6 0 1/5 0 1/2 0.3 0.7/4 0.1 1/NA NA NA/1 0.4 0.4/3 0.2 0.9/"},
        {"ranks --lowest --by chrom --best 1",
         "x.rank x.weight x.cumprob/1 1 1/2 0 1/3 0 1/1 1 1/NA NA NA/2 0 1/4 0 1/"},
    };
    for (const auto& [command, expected] : cases) {
      EXPECT_EQ(output_of(fmt::format("windrow series {} t.csv --column x {} -o out.tsv && "
                                      "cut -f 5- out.tsv | tr '\\t\\n' ' /'",
                                      command, options)),
                expected)
          << command;
    }
    EXPECT_EQ(output_of("windrow series segsum t.csv --column x --size 3 --by chrom " + options),
              "chrom\tstart\tend\tfirst_row\tlast_row\trows\tx.sum\n"
              "a\t1\t30\t1\t3\t3\t9\na\t31\t40\t7\t7\t1\t6\nb\t1\t30\t4\t6\t3\tNA\n");
    EXPECT_EQ(output_of("windrow series segsum t.csv --column x --skip-na --stat mean,min,max " +
                        options),
              "first_row\tlast_row\trows\tx.mean\tx.min\tx.max\n1\t7\t7\t4.5\t1\t8\n");
  }
};

TEST_F(SeriesCommands, GiveTheColumnsOfAWorkedExample) {
  expect_new_columns("");
}

TEST_F(SeriesCommands, GiveThemOnTheGpu) {
  REQUIRE_GPU();
  expect_new_columns("--backend cuda");
}

TEST_F(SeriesCommands, KeepCellsAndReadTheirOwnOutput) {
  folder.write("q.csv", "name,x\n\"a\tb\",12345678901\n\"#\"\"c\",inf\nd e,0.5\n");
  EXPECT_EQ(output_of("windrow series sma q.csv --column x --widths 1 | "
                      "windrow series cumsum - --column x.sma1"),
            "name\tx\tx.sma1\tx.sma1.cumsum\n\"a\tb\"\t12345678901\t12345678901\t12345678901\n"
            "\"#\"\"c\"\tinf\tinf\tinf\nd e\t0.5\t0.5\tinf\n");
  EXPECT_EQ(output_of("echo x | windrow series ema - --column x --period 2"), "x\tx.ema2\n");
}

TEST_F(SeriesCommands, KeepTheDecimalsOfLargeValues) {
  folder.write("big.tsv", "x\n0.1234567891\n-1234567.8912\n1000000000.8751\n1.2345678912e30\n");
  const std::string command = "windrow series sma big.tsv --column x --widths 1";
  EXPECT_EQ(output_of(command + " | cut -f 2"),
            "x.sma1\n0.123456789\n-1234567.891\n1000000000.875\n1.23456789e+30\n");
  EXPECT_THAT(output_of(command + " --digits 9"), HasSubstr("\t1e+09\n"));
}

TEST_F(SeriesCommands, WindowsReachAcrossBatches) {
  // 4,400 rows of 1,000 widths are two batches. Row i holds i, so a centred sum is known.
  const std::string last = output_of(
      "(echo x; seq 4400) | windrow series sma - --column x --widths 1:1000 --sum --center | "
      "tail -n 400 | cut -f 4,402");
  std::string expected;
  for (int i = 4001; i <= 4400; ++i) {
    expected += fmt::format("{}\t{}\n", i < 4400 ? std::to_string(3 * i) : "NA",
                            i <= 4200 ? std::to_string(401 * i) : "NA");
  }
  EXPECT_EQ(last, expected);
}

TEST_F(SeriesCommands, SayWhatMayNotBeMeant) {
  const std::string notices = run("windrow series cumsum t.csv --column x").err;
  EXPECT_THAT(notices, HasSubstr("t.csv:5: the series runs on into another chrom"));
  EXPECT_THAT(notices, HasSubstr("t.csv:6: 'x' is NA"));
  EXPECT_THAT(run("windrow series cumsum t.csv --column x --by chrom").err,
              HasSubstr("t.csv:8: the group 'a' comes back"));

  folder.write("long.csv", "statistic,population,value\npi,a,1\npi,b,2\n#pi,c,3\nfst,b,4\n");
  const std::string mixed = run("windrow series ranks long.csv --column value").err;
  EXPECT_THAT(mixed, HasSubstr("long.csv:3: the series runs on into another population"));
  EXPECT_THAT(mixed, HasSubstr("long.csv:4: lines that begin with # are left out"));
  EXPECT_THAT(mixed, HasSubstr("long.csv:5: the series runs on into another statistic"));
  EXPECT_THAT(run("windrow series ranks long.csv --column value --by statistic,population").err,
              testing::Not(HasSubstr("runs on")));
}

TEST_F(SeriesCommands, RefuseBadInput) {
  folder.write("old.tsv", "x\tx.cumsum\n1\t1\n");
  const std::tuple<const char*, int, const char*> cases[] = {
      {"cumsum t.csv --column chrom", 1, "t.csv:2: column 1 ('chrom'): 'a' is not a number"},
      {"cumsum t.csv --column x --by chrm", 1, "Did you mean 'chrom'?"},
      {"cumsum old.tsv --column x", 1, "there is a column 'x.cumsum' already"},
      {"cumsum none.tsv --column x", 1, "none.tsv: cannot be opened"},
      {"cumsum t.csv", 2, "--column"},
      {"cumsum t.csv old.tsv --column x", 2, "one table"},
      {"cumsum t.csv --column x -o t.csv", 2, "would overwrite"},
      {"cumsum t.csv --column x,end --name y", 2, "one --column"},
      {"sma t.csv --column x", 2, "--widths"},
      {"sma t.csv --column x --widths 0", 2, "--widths"},
      {"sma t.csv --column x --widths 9:4", 2, "runs backward"},
      {"sma t.csv --column x --widths 4:", 2, "not a range"},
      {"sma t.csv --column x --widths 1:1e9", 2, "Add a step"},
      {"ema t.csv --column x", 2, "--period"},
      {"segsum t.csv --column x --stat median", 2, "--stat"},
  };
  for (const auto& [command, status, words] : cases) {
    expect_failure(std::string("windrow series ") + command, status, words);
  }
}

}  // namespace
}  // namespace windrow::test
