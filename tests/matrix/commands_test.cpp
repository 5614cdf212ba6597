// samples, kinship, roh, pca and ld as commands: shards, files, pictures and refusals. Their slow
// twins are in tests/python/matrix_twins.py.

#include <fmt/format.h>

#include "cli/shell.hpp"
#include "support/gpu.hpp"
#include "support/table.hpp"
#include "windrow/pass.hpp"

namespace windrow::test {
namespace {

using testing::HasSubstr;

class MatrixCommands : public ShellTest {
 protected:
  MatrixCommands() {
    output_of(fmt::format("cp -p '{0}' '{0}.tbi' .; touch *.tbi", test_data_path("sample.vcf.gz")));
  }

  static std::string command(const std::string& job) {
    return "windrow " + job + " sample.vcf.gz --pops pops.tsv";
  }

  /// Returns a script that runs a job's shards, and ends by starting to merge them.
  static std::string in_shards(const std::string& job) {
    return fmt::format(
        "rm -f *.part; for n in 1 2; do {} --split contig --shard $n -o $n.part; done; windrow "
        "merge *.part",
        command(job));
  }

  /// Writes four.vcf. Each record is its position, its ALT, its FORMAT and four calls.
  void write_four(const Strings& records) {
    std::string text =
        "##fileformat=VCFv4.2\n#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT a b c d\n";
    for (const std::string& record : records) {
      const Strings cells = split(record, " ");
      text += fmt::format("1 {} . A {} . . . {} {} {} {} {}\n", cells[0], cells[1], cells[2],
                          cells[3], cells[4], cells[5], cells[6]);
    }
    folder.write("four.vcf", replace_all(text, " ", "\t"));
  }
};

const char* const kShardedMatrixJobs[] = {
    "samples",
    "kinship --min-kinship 0",
    "roh --hw-to-az 1e-3 --az-to-hw 1e-4",
    "ld pairs --phased --max-distance 1kb",
    "ld decay --unphased --max-distance 9500",
    "ld windows --phased --only coast,island",
    "ld prune --max-distance 20kb",
    "pca --components 3",
};
const char* const kLocalPca = "pca --prune --window 30kb";

TEST_F(MatrixCommands, GiveTheSameBytesInAnyChunksOnAnyCpuAndInShards) {
  const auto expect_same = [&](const std::string& job) {
    std::string expected = output_of(command(job) + " --threads 1");
    EXPECT_GT(lines_of(expected).size(), 5U) << job;
    EXPECT_EQ(output_of("WINDROW_SIMD=scalar " + command(job) + " --chunk-size 2kb --threads 3"),
              expected)
        << job;
    return expected;
  };
  expect_same(kLocalPca);
  for (const std::string job : kShardedMatrixJobs)
    EXPECT_EQ(output_of(in_shards(job)), expect_same(job)) << job;
}

TEST_F(MatrixCommands, GiveTheSameBytesOnAGpu) {
  REQUIRE_GPU();
  for (const std::string job : kShardedMatrixJobs) {
    const std::string expected = output_of(command(job) + " --backend cpu");
    if (job.starts_with("pca")) {
      EXPECT_EQ(output_of(replace_all(in_shards(job), "--shard ", "--backend cuda --shard ")),
                expected);
    } else {
      EXPECT_EQ(output_of(command(job) + " --backend cuda"), expected) << job;
    }
  }
}

TEST_F(MatrixCommands, PartsGiveTheFurtherTablesToo) {
  for (const auto& [job, option] : {std::pair{kShardedMatrixJobs[1], " --unrelated"},
                                    {kShardedMatrixJobs[2], " --summary"},
                                    {"pca --prune", " --variance"},
                                    {"pca --components 2", " --loadings"}}) {
    const std::string ending = std::string(option) + " further.tsv -o /dev/null; cat further.tsv";
    EXPECT_EQ(output_of(in_shards(job) + ending), output_of(command(job) + ending));
  }
  expect_failure("windrow merge *.part --unrelated x.tsv", 2, "only with the parts of kinship");
  expect_failure(command("roh --summary x.tsv --split contig"), 2, "cannot be combined");
}

TEST_F(MatrixCommands, EveryShardTakesThePhaseFromTheStartOfTheJob) {
  // The second input alone would count as phased.
  output_of(
      "gzip -dc in.vcf.gz | grep -v ^chr2 | sed '/^chr1/s,|,/,g' > 1.vcf; "
      "gzip -dc in.vcf.gz | grep -v ^chr1 > 2.vcf");
  const std::string job = "windrow ld decay 1.vcf 2.vcf --max-distance 5kb";
  EXPECT_EQ(output_of("for n in 1 2; do " + job +
                      " --split contig --shard $n -o $n.part; done; windrow merge *.part"),
            output_of(job + " --unphased"));
}

TEST_F(MatrixCommands, PinnedPartsStillMerge) {
  for (const std::string job : {"samples", "kinship", "roh", "decay", "pca"}) {
    const std::string stem = test_data_path("regression/format2/" + job);
    EXPECT_EQ(output_of("windrow merge '" + stem + ".part'"), read_file(stem + ".tsv"));
  }
}

TEST_F(MatrixCommands, RunFromTheConfigurationThatTheyPrint) {
  for (const std::string job : {kShardedMatrixJobs[1], kShardedMatrixJobs[4], kLocalPca})
    EXPECT_EQ(output_of(command(job) + " --print-config > job.toml; windrow --config job.toml"),
              output_of(command(job)))
        << job;
}

TEST_F(MatrixCommands, ShareAPassOfTheLibrary) {
  const CountSource source{.populations = folder.path("pops.tsv")};
  std::array<std::string, 7> tables;
  const auto keep = [&tables](std::size_t i) {
    return [&tables, i](std::string_view text) { tables.at(i) += text; };
  };
  Pass pass({folder.path("sample.vcf.gz")});
  pass.add(SamplesRequest{source}, keep(0));
  pass.add(KinshipRequest{source}, keep(1));
  pass.add(RohRequest{source}, keep(2));
  const MatrixSummary& summary = pass.add(PcaRequest{source}, keep(3), keep(4));
  pass.add(LdRequest{source, LdRequest::Result::decay}, keep(5));
  pass.add(SweepRequest{source, 100000}, keep(6));
  pass.run();
  const Strings jobs{
      "samples",  "kinship",           "roh", "pca", "pca -o /dev/null --variance /dev/stdout",
      "ld decay", "sweep --grid 100kb"};
  for (std::size_t i = 0; i < jobs.size(); ++i)
    EXPECT_EQ(tables.at(i), output_of(command(jobs[i]))) << jobs[i];
  EXPECT_NEAR(summary.explained.at(1), Table::parse(tables[4]).number(1, "explained"), 1e-8);
}

TEST_F(MatrixCommands, TheirListsFeedOtherCommands) {
  const Table kept = Table::parse(output_of(command("ld prune") + " | tee kept.tsv"));
  EXPECT_EQ(output_of(command("pca --sites kept.tsv")), output_of(command("pca --prune")));
  EXPECT_EQ(Table::parse(output_of("windrow scan in.vcf.gz --sites kept.tsv --window genome"))
                .number(0, "segregating"),
            kept.rows.size());
  EXPECT_THAT(run("windrow haplo garud in.vcf.gz --window-snps 5 --sites kept.tsv").err,
              HasSubstr("not in --sites"));
  output_of("head -n 6 kept.tsv > few.tsv");
  EXPECT_EQ(output_of("sed -n 3p few.tsv | awk '{ print $1, $2 - 1, "
                      "$2 }' > one.bed; " +
                      command("ld prune --sites few.tsv --exclude-regions one.bed")),
            output_of("sed 3d few.tsv"));
  expect_failure("sed s/chr// kept.tsv > bare.tsv; " + command("samples --sites bare.tsv"), 1,
                 "bare.tsv");
  expect_failure(command("samples --sites kept.tsv -o kept.tsv"), 2, "would overwrite");
  output_of(command("kinship --unrelated left.tsv --min-kinship 0"));
  EXPECT_EQ(output_of(command("samples --samples left.tsv") + " | cut -f 1"),
            output_of("cat left.tsv"));
  output_of(command("ld windows --only island -o ld.tsv --candidates top.tsv"));
  EXPECT_EQ(output_of("windrow tracks ld.tsv --by omega.island"), output_of("cat top.tsv"));
}

TEST_F(MatrixCommands, CountDepthsAtSnpsWhetherCalledOrNot) {
  write_four({"1 C GT:DP 0/1:10 ./.:2 0/0:. 0/0", "2 C GT:DP 0/0:99 0/0:99 0/1:99 ./.:99",
              "2 G GT:DP 0/0:99 0/0:99 0/0:99 0/1:99",
              "3 C GT:AD:DP 0/0:1,1:20 1/1:1,1:4 0/0:1,1 0/0:1,1:.",
              "3 G GT:DP 0/0:77 0/0:77 0/0:5 0/0:.", "4 . GT:DP 0/0:99 0/0:99 0/0:99 0/0:99"});
  const Table table = Table::parse(output_of("windrow samples four.vcf"));
  EXPECT_EQ(table.column("mean_depth"), (Strings{"15", "3", "5", "NA"}));
  EXPECT_EQ(table.column("sites"), (Strings{"2", "1", "2", "2"}));
}

TEST_F(MatrixCommands, ReadAnAlignment) {
  folder.write("x.fa", ">a\nACGTA\n>b\nACCTN\n>c\nTCCTC\n>d\nTCC-G\n");
  EXPECT_EQ(output_of("windrow ld pairs x.fa | cut -f 2-"),
            "pos1\tpos2\tpopulation\tn\tr2\td\td_prime\n1\t3\tall\t4\t0.333333333\t0.125\t1\n");
  expect_failure("windrow kinship x.fa", 1, "For haploids, use pca");
}

TEST_F(MatrixCommands, DecideOnThePhaseByTheFirstSnps) {
  const std::string late =
      "awk -v at=$at 'BEGIN { OFS = \"\\t\"; print "
      "\"#CHROM\\tPOS\\tID\\tREF\\tALT\\tQUAL\\tFILTER\\tINFO\\tFORMAT\\ta\\tb\"; "
      "for (i = 1; i < 10010; i++) print 1, i, \".\\tA\\tC\\t.\\t.\\t.\\tGT\", \"0|0\", i == at ? "
      "\"0/1\" : i % 2 ? \"1/1\" : \"0|1\" }' > late.vcf; "
      "windrow ld decay late.vcf --max-distance 2";
  EXPECT_THAT(run("at=10000; " + late).err, HasSubstr("doses, without phase"));
  EXPECT_THAT(run("at=0; " + late).err, HasSubstr("haplotypes"));
  expect_failure("at=10001; " + late, 1, "at 1:10001, sample 'b' is heterozygous and not phased");
  output_of("windrow ld decay late.vcf --max-distance 2 --unphased");
  expect_failure("at=3; " + late + " --phased", 1, "Give --unphased");
}

TEST_F(MatrixCommands, NameASampleWithoutCalls) {
  write_four({"1 C GT 0/1 ./. 0/0 1/1", "2 C GT 0/0 ./. 0/1 0/1", "3 C GT 1/1 ./1 0/1 0/0"});
  for (const std::string job : {"samples", "kinship", "roh", "pca", "ld pairs", "ld prune"})
    EXPECT_THAT(run("windrow " + job + " four.vcf").err, HasSubstr("no usable call at any SNP: b."))
        << job;
  const Table components = Table::parse(output_of("windrow pca four.vcf"));
  EXPECT_EQ(components.at(1, "pc1"), "NA");
  EXPECT_EQ(components.column("pc3"), Strings(4, "NA"));
  EXPECT_EQ(Table::parse(output_of("windrow kinship four.vcf")).at(0, "degree"), "NA");
  EXPECT_EQ(Table::parse(output_of("windrow roh four.vcf -o /dev/null --summary /dev/stdout"))
                .at(1, "f_roh"),
            "NA");
}

TEST_F(MatrixCommands, RefuseWhatCannotBeDone) {
  write_four(
      {"1 C GT 0/1 0/0/0/1 0/0 0/0", "2 C GT 0/0 0/0/0/1 0/1 0/0", "3 C GT 0/1 0/1/1/1 0/1 0/1"});
  const Strings before = files();
  for (const std::string job :
       {"kinship", "roh", "pca --prune", "ld pairs", "ld decay", "ld windows", "ld prune"}) {
    expect_failure("windrow " + job + " four.vcf -o out", 1, "at 1:1, sample 'b' has 4 copies");
    expect_failure("windrow " + job + " four.vcf --samples a", 1, "'a' is the only one");
    output_of("windrow " + job + " four.vcf --exclude-samples b");
  }
  EXPECT_THAT(run("windrow samples four.vcf --samples a").err, HasSubstr("With one sample"));
  for (const std::string job : {"pca", "ld pairs", "ld decay", "ld windows", "ld prune"})
    expect_failure(
        "windrow " + job + " four.vcf --exclude-samples b --region 1:1-2 --min-maf 0.2 -o out", 1,
        "none of the 2 SNPs is common enough");
  expect_failure("windrow samples four.vcf --samples d --region 1:1-2", 1, "2 with one base");
  expect_failure("windrow pca four.vcf --exclude-samples b --region 1:3-3", 1,
                 "there are no components");
  expect_failure("windrow pca four.vcf --window 10", 1, "1 of the 1 with common SNPs");
  expect_failure(command("pca --window 5kb --loadings x"), 2, "cannot be combined");
  expect_failure(command("pca --max-r2 0.1"), 2, "--prune");
  expect_failure(command("pca --min-maf 0.6"), 2, "from 0 to 0.5");
  expect_failure(command("kinship --min-kinship 2"), 2, "at most 0.5");
  expect_failure(command("roh --error 0"), 2, "above 0");
  expect_failure(command("ld decay --bin 1 --max-distance 10Mb"), 1, "larger --bin");
  expect_failure(command("pca --window 30kb --split contig"), 2, "cannot be split");
  EXPECT_EQ(files(), before);
}

TEST_F(MatrixCommands, SpillToAFileThatIsNeverLeftBehind) {
  const std::string spilling = "TMPDIR=spill " + command("pca --memory 1");
  expect_failure(spilling, 1,
                 "spill: the genotypes cannot wait there in a temporary file: No such");
  EXPECT_EQ(output_of("mkdir spill; " + spilling), output_of(command("pca")));
  // A limit on the size of files stands in for a full disk.
  expect_failure("ulimit -f 2; " + spilling + " -o out", 1, "Set TMPDIR to a folder with room");
  EXPECT_EQ(output_of("ls -A spill; ls out 2> /dev/null; true"), "");
}

TEST_F(MatrixCommands, EachTableHasItsPicture) {
  const std::pair<const char*, const char*> pictures[] = {
      {"samples", "Heterozygosity at SNPs"},
      {"kinship", "IBS0"},
      {kShardedMatrixJobs[2], ">island01<"},
      {"roh -o /dev/null --summary /dev/stdout", ">ROH<"},
      {"pca", ">PC4<"},
      {"pca -o /dev/null --variance /dev/stdout", "Share of the variance"},
      {"pca --components 1 -o /dev/null --loadings /dev/stdout", ">pc1<"},
      {kLocalPca, "Local PCA, axis 2"},
      {kShardedMatrixJobs[4], "Distance (kb)"},
      {kShardedMatrixJobs[5], ">nS<"},
      {"ld pairs --region chr1:1-20000", ">island<"}};
  for (const auto& [job, mark] : pictures)
    EXPECT_THAT(output_of(command(job) + " | windrow plot -"), HasSubstr(mark)) << job;
  EXPECT_THAT(output_of(command("pca") + " | windrow plot - --stats pc2,pc7"), HasSubstr(">PC7<"));
  expect_failure(command(kShardedMatrixJobs[3]) + " -o pairs.tsv; windrow plot pairs.tsv", 1,
                 "as with --region chr1");
  output_of("windrow plot pairs.tsv --region chr1");
  expect_failure("windrow plot pairs.tsv --region 1", 1, "No row of the table lies in '1'");
  const std::string named =
      output_of(command("samples") +
                " | awk -v OFS='\\t' 'NR == 3 { $1 = \"<odd>\"; $4 = 999 } 1' | windrow plot -");
  EXPECT_THAT(named, HasSubstr("odd&"));
  EXPECT_THAT(named, testing::Not(HasSubstr("coast01")));
}

TEST_F(MatrixCommands, SayWhereAnEstimateMeansNothing) {
  output_of("sed 's/^coast01.*/coast01\\talone/' pops.tsv > one.tsv; mv one.tsv pops.tsv");
  const Outcome samples = run(command("samples"));
  EXPECT_THAT(samples.err, HasSubstr("its f is NA: alone"));
  EXPECT_EQ(Table::parse(samples.out).column("f")[0], "NA");
  const Outcome merged = run(in_shards("roh") + " --summary totals.tsv");
  EXPECT_THAT(merged.err, testing::Not(HasSubstr("no usable call")));
  EXPECT_THAT(output_of("cat totals.tsv"), HasSubstr("coast01\t0\t0\tNA\n"));

  output_of(
      R"(gzip -dc in.vcf.gz | awk -v OFS='\t' '/^#CHROM/; !/^#/ { $1 = "locus" NR; print }' > rad.vcf)");
  output_of("sed -i '1i ##fileformat=VCFv4.2' rad.vcf");
  EXPECT_THAT(run("windrow roh rad.vcf").err, HasSubstr("as in RAD data"));
  EXPECT_THAT(run("windrow roh in.vcf.gz").err, testing::Not(HasSubstr("as in RAD data")));

  write_four({"1 C GT 0/0/0/1 0/1/1/1 0/0/0/0 0/0/1/1"});
  EXPECT_THAT(run("windrow samples four.vcf").err, HasSubstr("outbred polyploid"));
  write_four({"1 C GT 0/0 1/1 0/0 1/1"});
  for (const std::string job : {"kinship", "roh"}) {
    EXPECT_THAT(run("windrow " + job + " four.vcf").err, HasSubstr("then say nothing"));
    expect_failure("windrow " + job + " four.vcf --haploid", 2, "cannot take --haploid");
  }
}

TEST_F(MatrixCommands, AListOfSitesSaysWhatItChanges) {
  folder.write("sites.tsv", "chr1\t155\nZ\t5\n");
  for (const std::string job : {"scan", "sfs"}) {
    const std::string notes = run("windrow " + job + " in.vcf.gz --sites sites.tsv").err;
    EXPECT_THAT(notes, HasSubstr("Only the bases of --sites count"));
    EXPECT_THAT(notes, HasSubstr("has no record: Z."));
    EXPECT_THAT(notes, testing::Not(HasSubstr("Assuming --callable all")));
  }
  folder.write("sites.tsv", "Z\t5\n");
  expect_failure("windrow samples in.vcf.gz --sites sites.tsv", 1, "any contig that it names (Z)");
}

TEST_F(MatrixCommands, ThePictureOfManyPairsKeepsEveryDuplicate) {
  std::string table = "sample1\tsample2\tsites\thethet\tibs0\tkinship\tdegree\n";
  for (int pair = 0; pair < 20'000; ++pair) table += "a\tb\t100\t5\t5\t0\tunrelated\n";
  folder.write("pairs.tsv", table + "c\td\t100\t9\t0\t0.5\t0\ne\tf\t100\t9\t0\t0.5\t0\n");
  EXPECT_THAT(output_of("windrow plot pairs.tsv --format html"),
              testing::AllOf(HasSubstr("c, d"), HasSubstr("e, f")));
}

}  // namespace
}  // namespace windrow::test
