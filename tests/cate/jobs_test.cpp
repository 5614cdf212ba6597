// The conventions of CATE's jobs, how they find their input, and what they refuse.

#include "cate/fixture.hpp"
#include "support/compression.hpp"
#include "support/hts.hpp"

namespace windrow::test {
namespace {

using testing::HasSubstr;
using CateJobs = CateTest;

TEST_F(CateJobs, ConventionsAndCorrections) {
  write_vcf({"1 100 A C q10 . GT 1|1 1|1 1|1 1|0", "1 350 A C . AA=c||| GT 0|1 0|1 .|. .|.",
             "1 360 A AT . . GT 0|1 0|1 0|1 0|1"});
  const std::string messages = cate("-W", kGrid);
  EXPECT_THAT(messages, HasSubstr("Corrected from CATE: Total_iEi, Fay_Wu_Normalized_H"));
  EXPECT_THAT(messages, HasSubstr("1 not a SNP"));
  const Table first = table("ALL_100_100.fw");
  EXPECT_EQ(first.column("Coordinates"), (Strings{"0:100", "100:200", "200:300", "300:400"}));
  EXPECT_EQ(first.column("Pi"), (Strings{"0.250000", "0.250000", "0.000000", "0.666667"}));
  EXPECT_EQ(first.column("Total_iEi"), (Strings{"7", "7", "0", "2"}));
  EXPECT_NEAR(first.number(0, "Fay_Wu_Normalized_H"), -3.195, 1e-3);
  EXPECT_EQ(first.at(2, "Fay_Wu_Normalized_H"), "NA");

  // What an interrupted CATE left is replaced.
  const std::string whole = result("ALL_100_100.fw");
  folder.write("out/ALL_100_100.fw", whole.substr(0, 100));
  cate("--FayWu", kGrid);
  EXPECT_EQ(result("ALL_100_100.fw"), whole);
  cate("-t", kGrid + "Prometheus activate=Yes");
  EXPECT_THAT(result("ALL_100_100.td"), HasSubstr("\n200:300\t0\t0\tNA\n"));

  write_vcf({"1 50 A C . . GT 0|0 0|0 1|1 1|1", "1 150 A C . . GT 0|1 0|1 0|1 0|1",
             "1 250 A C . . GT 0|1 0|1 .|. .|."});
  write_populations("AABB", "");
  cate("-x", kGrid + "Population index file path=pops.txt;Population ID=A,B");
  EXPECT_EQ(
      result("A_B_100_100.fst"),
      tabbed({"Coordinates Total_Fst Total_seg_sites Avg_numerator Avg_denominator Average_Fst",
              "0:100 1 1 0.500000 0.500000 1.000000", "100:200 0 1 0.000000 0.500000 0.000000",
              "200:300 0 0 NaN NaN NaN"}));
}

TEST_F(CateJobs, ChromosomesOfOneFileAreMatched) {
  const Vcf vcf = make_vcf(
      {"chr1", "chr2"},
      {"chr1 5 A C . . GT 0|1 0|0", "chr2 5 A C . . GT 0|1 0|1", "chr2 6 A C . . GT 0|1 0|1"});
  folder.write("genes.txt", "b\t02:1:9\nc\t3:1:9\na\tchr1:1:9");
  folder.write("plain.vcf", vcf.text());
  write_index(folder.write("indexed.vcf.gz", bgzf(vcf.text())), IndexKind::tbi);
  for (const std::string input : {"plain.vcf", "indexed.vcf.gz"}) {
    EXPECT_THAT(cate("-n", kGenes + "Input path=" + input), HasSubstr("chromosome 3"));
    EXPECT_EQ(table("ALL_genes.nt").column("S"), (Strings{"2", "0", "1"}));
  }
  write_vcf({"7 5 A C . . GT 0|1 0|0"});
  EXPECT_THAT(cate("-n", kGenes), HasSubstr("holds only 7"));
  EXPECT_EQ(table("ALL_genes.nt").column("S"), (Strings{"1", "1", "1"}));
}

TEST_F(CateJobs, OnlyTheSegmentsOfTheGenesAreRead) {
  const auto segment = [&](const std::string& span, const Strings& records) {
    folder.write("idx/P/1_P_" + span + ".vcf", make_vcf({}, records).text());
  };
  segment("5_9", {"1 5 A C . . GT 0|1 0|0", "1 9 A C . . GT 0|1 0|0"});
  segment("9_20", {"1 9 A G . . GT 0|1 0|0", "1 20 A C . . GT 0|1 0|0"});
  folder.write("idx/P/1_P_100_200.vcf", "damaged");
  segment("300_300", {"1 300 A C . . GT 0|1 0|0"});
  folder.write("genes.txt", "a\t1:1:99\nb\t1:201:300\nc\t1:400:500\n");
  EXPECT_THAT(cate("-n", kGenes), HasSubstr("two segments have position 9"));
  EXPECT_EQ(table("P_genes.nt").column("S"), (Strings{"3", "1", "0"}));
  cate("-e", kGenes + "Range mode=FIXED;FIXED mode=-0");
  EXPECT_EQ(table("P_genes.ehh").column("Gene_name"), (Strings{"a", "a", "b", "b"}));
  set_keys(kGrid);
  expect_failure("windrow cate -n p.json", 1, "1_P_100_200.vcf");
  EXPECT_EQ(files_under(folder.path("out")), (Strings{"P_genes.ehh", "P_genes.nt"}));
}

TEST_F(CateJobs, ASegmentMustEndWhereItsNameSays) {
  const std::string first = "1 5 A C . . GT 0|1 0|0";
  const std::string last = "1 9 A C . X=" + std::string(40'000, 'x') + " GT 0|1 0|0";
  const std::string whole = make_vcf({}, {first, last}).text();
  const std::string cut = make_vcf({}, {first}).text();
  folder.write("idx/P/1_P_1_1.vcf", make_vcf({}, {"1 1 A C . . GT 0|1 0|0"}).text());
  folder.write("genes.txt", "a\t1:1:99\n");
  folder.write("idx/P/1_P_5_9.vcf", whole + "\n");
  cate("-n", kGrid);
  folder.write("idx/P/1_P_5_9.vcf", cut);
  const std::string words = "1_P_5_9.vcf: the name says that the segment ends at position 9, but ";
  expect_failure("windrow cate -n p.json", 1, words + "its last record is at 5");
  set_keys(kGenes + "Range mode=FIXED;FIXED mode=-0");
  expect_failure("windrow cate -e p.json", 1, words + "its last record is at 5");
  folder.write("idx/P/1_P_5_9.vcf", cut.substr(0, cut.rfind('\n', cut.size() - 2) + 1));
  expect_failure("windrow cate -n p.json", 1, words + "it has no record");
}

TEST_F(CateJobs, FstJoinsOneChromosomeAndCountsThirdAlleles) {
  const std::string keys = "Population index file path=pops.txt;Population ID=A,B";
  write_populations("AB", "XY");
  folder.write("genes.txt", "a\t1:1:99\n");
  folder.write("idx/X/1_X_5_5.vcf", make_vcf({}, {"1 5 A C . . GT 0|1 0|1"}).text());
  folder.write("idx/Y/1_Y_5_5.vcf", make_vcf({}, {"chr1 5 A G . . GT 0|1 0|1"}).text());
  EXPECT_THAT(cate("-x", kGrid + keys), HasSubstr("1 sites are left out because the subfolders"));
  folder.write("idx/Y/1_Y_5_5.vcf", make_vcf({}, {"2 5 A C . . GT 0|1 0|1"}).text());
  for (const std::string& mode : {kGrid, kGenes}) {
    set_keys(mode + keys);
    expect_failure("windrow cate -x p.json", 1, "chromosome '1', and idx/Y holds '2'");
  }
}

TEST_F(CateJobs, SplitRecordsAreOneSite) {
  write_vcf({"1 5 A C . . GT 0|1 0|0", "1 5 A G . . GT 0|0 0|1", "1 9 A C . . GT 0|1 0|0"});
  EXPECT_THAT(cate("-n", kGrid), HasSubstr("2 with more than two alleles"));
}

TEST_F(CateJobs, McDonaldKreitmanFromTheTemplate) {
  // GCT is polymorphic for GCC, AAA is GAA in the outgroup, and TTT is fixed for TTC.
  folder.write("reference.fasta", ">1\nATGGCTAAATTTTAA\n");
  folder.write("outgroup.maf",
               "a score=1\ns ref.1 0 15 + 15 ATGGCTAAATTTTAA\ns out.1 0 15 + 15 ATGGCTGAATTTTAA\n");
  folder.write("genes.txt", "g\t01:1:15\n");
  write_segments(make_vcf({}, {"1 6 T C . . GT 0|1 0|0", "1 12 T C . . GT 1|1 1|1"}), 1);
  output_of("windrow cate -pparam template.json");
  std::string text = read_file(folder.path("template.json"));
  // The dash as Python's json module writes it.
  text = replace_all(replace_all(text, "\xE2\x80\x93", "\\u2013"), "\"GENE\"", "\"CHROM\"");
  folder.write("p.json", replace_all(text, "cohort.vcf.gz", "idx"));
  output_of("windrow cate -m p.json");
  EXPECT_EQ(read_file(folder.path("results/ALL_genes.mc")),
            tabbed({"Gene_name Gene_Coordinates ORF_Coordinates Ds Dn Ps Pn Neutrality_Index",
                    "g 01:1:15 01:1:15 1 1 1 0 0.000000"}));
}

TEST_F(CateJobs, ParameterFilesAsPeopleWriteThem) {
  write_vcf({"1 5 A C . . GT 0|1 0|0"});
  for (const std::string text : {
           "{\r\n\t\"Input path\" : \"idx\r\n# \"Step size\":1\r\n\"Output path\":\"out\"\r\n"
           "\"Calculation mode\":\"WINDOW\",\r\n\"Window size\":1,000,\r\n\"Step size\":\"20\"\r\n"
           "\"Step size\":30}",
           R"({"Input path": "idx", "Window size": 1000, "Step size": 20, "Output path": "out", )"
           R"("Calculation mode": "window"})",
       }) {
    folder.write("p.json", text);
    output_of("rm -rf out; windrow cate -t p.json");
    EXPECT_EQ(files_under(folder.path("out")), Strings{"ALL_1000_20.td"});
  }
  folder.write("genes.txt", "g\t1:1:2000\n");
  output_of(
      "windrow cate -pparam new.json && cp in.vcf.gz cohort.vcf.gz && "
      "windrow cate -n new.json --print-config >job.toml && windrow --config job.toml");
  EXPECT_EQ(files_under(folder.path("results")), Strings{"ALL_genes.nt"});
  EXPECT_THAT(output_of("windrow cate -C"), HasSubstr("cpu"));
  EXPECT_THAT(output_of("windrow cate -H"), HasSubstr("-hapext"));
}

TEST_F(CateJobs, Refusals) {
  struct Case {
    std::string flag;
    std::string keys;
    int status;
    std::string words;
  };
  write_vcf({"1 5 A C . . GT 0|1 0|0", "2 5 A C . . GT 0|1 0|0"});
  write_populations("AB", "");
  folder.write("genes.txt", "g\t1:5:9\n");
  folder.write("empty.txt", "");
  folder.write("late.txt", "g\t1:1:3\nh\t1:5:9\n");
  folder.write("backwards.txt", "g\t1:5:9\nh\t1:9:5\n");
  folder.write("ref.fa", ">ref\nACGT\n");
  folder.write("ref.fasta", ">ref\nACGT\n");
  folder.write("twice/P/1_P_1_9.vcf", "");
  folder.write("twice/P/1_P_5_20.vcf", "");
  const std::string fst = "Population index file path=pops.txt;Population ID=";
  const std::vector<Case> cases{
      {"-sim", "", 2, "'windrow simulate' has its offspring distributions"},
      {"-n", "Neutrality gene list=empty.txt;" + kGenes, 1, "no regions. Write a name, a tab"},
      {"-g2g", "GFF file=empty.txt", 1, "no regions. Give GFF,"},
      {"-egenes", "Extract gene list=late.txt;Reference genome ex=ref.fa", 1, "late.txt:2"},
      {"-z", "", 2, "Unknown flag '-z'"},
      {"", "", 2, "flag must come before"},
      {"-pparam", "", 1, "exists"},
      {"-n", "Calculation mode=WINDOW;Step size=1", 2, "\"Window size\" is missing"},
      {"-n", "Calculation mode=WINDOW;window size=1", 2, "this line has 'window size'"},
      {"-n", "Window size=NA;" + kGrid, 2, "\"Window size\" has no value"},
      {"-n", "Window size=1.5;" + kGrid, 2, "p.json:2: \"Window size\" is '1.5'"},
      {"-t", kGenes, 2, "\"Tajima gene list\" is missing"},
      {"-n", "Neutrality gene list=backwards.txt;" + kGenes, 1, "backwards.txt:2"},
      {"-n", kGrid, 1, "chromosomes '1' and '2'"},
      {"-n", kGrid + "Input path=nowhere", 2, "'nowhere'"},
      {"-n", kGrid + "Input path=twice", 1, "overlaps"},
      {"-n", kGrid + "Input path=twice/P", 1, "not an indexed folder"},
      {"-x", "Step size=0;" + kGrid + fst + "A,B", 1, "Step size"},
      {"-x", kGrid + fst + "A,A", 2, "Population ID"},
      {"-x", kGrid + fst + "A,Q", 1, "no population 'Q'"},
      {"-e", kGenes + "Range mode=FILE", 1, "genes.txt:1: the third column"},
      {"-e", kGenes + "Range mode=FIXED;FIXED mode=5", 2, "FIXED mode"},
      {"-e", kGenes + "Range mode=BP;SNP BP displacement=5", 1, "one position"},
      {"-egenes", kGenes + "Reference genome ex=ref.fa", 1, "not within bases 1 to 4"},
      {"-sfasta", "Raw FASTA file=ref.fa;Sequence=reff", 1, "Did you mean 'ref'"},
      {"-sfasta", "Raw FASTA file=ref.fasta;Sequence=All;Output path=.", 1, "overwrite"},
  };
  std::filesystem::create_directory(folder.path("out"));
  for (const Case& job : cases) {
    set_keys(job.keys);
    expect_failure("windrow cate " + job.flag + " p.json", job.status, job.words);
    EXPECT_EQ(files_under(folder.path("out")), Strings{}) << job.keys;
  }
}

}  // namespace
}  // namespace windrow::test
